"""Made-up pictures, rubrics and verdicts, for tests of judging."""

import json
import re

import numpy as np
from PIL import Image

from impasto.imaging.fingerprint import Scan
from impasto.imaging.read import read_image
from impasto.judge.controls import cell_blur
from impasto.judge.ontology import CATEGORIES, ONTOLOGY, PAINT_HANDLING
from impasto.judge.rubric import parse_rubric
from tests.servers import Say


def painting(seed=0, size=(320, 240)):
    """Patches of colour at several scales, as in a painting."""
    random = np.random.default_rng(seed)
    layers = [
        Image.fromarray(random.integers(0, 256, (cells, cells, 3), np.uint8)).resize(size)
        for cells in (4, 12, 30)
    ]
    return np.mean(layers, axis=0).astype(np.uint8)


def rubric_for(picture=None, *, brief=None, title="A test"):
    """Two criteria in each category, weighing 1 and 3."""
    criteria = [
        {"weight": 1, "element": "sun", "text": "The sun is round."},
        {"weight": 3, "text": "The sea is calm."},
    ]
    regions = {"sun": [0.1, 0.1, 0.4, 0.4], "sea": [0, 0.6, 1, 1]}
    return parse_rubric(
        {
            "name": "test",
            "title": title,
            "author": "a test",
            "labelling": "model-labelled",
            "fingerprint": None if brief else Scan(picture).fingerprint(),
            "brief": brief,
            "elements": [
                {"name": name, "region": None if brief else box} for name, box in regions.items()
            ],
            "tree": [
                {
                    "dimension": dimension,
                    "categories": [{"category": name, "criteria": criteria} for name in names],
                }
                for dimension, names in ONTOLOGY.items()
            ],
        }
    )


def draft(subject="cat"):
    """A writer's reply that passes the checks."""
    criteria = [
        {
            "category": name,
            "element": subject if name == "detail" else None,
            "crop": "face" if name in ("detail", "impasto") else None,
            "met": f"Its {name} is fine.",
            "partly": f"Its {name} is plain.",
            "unmet": "Nothing is drawn.",
            "weight": 3 if name in PAINT_HANDLING else 1,
        }
        for name in CATEGORIES
    ]
    return {
        "elements": [{"name": subject, "region": [0.2, 0.2, 0.8, 0.9]}],
        "crops": [{"name": "face", "region": [0.25, 0.25, 0.5, 0.5]}],
        "criteria": criteria,
    }


def is_blur(seen):
    return len(seen.images) > 1 and is_near_blur(*map(read_image, seen.images[:2]))


def is_near_blur(target, drawing):
    """A large picture is sent as a JPEG."""
    return np.abs(cell_blur(target).astype(int) - drawing).mean() < 2


def writer_and_judge(seen):
    """Writes a rubric when asked for one, and finds that all but a blur meets it."""
    if not asked(seen):
        return Say(json.dumps(draft()))
    verdict = "unmet" if is_blur(seen) else "met"
    return Say(reply(asked(seen), lambda name: verdict))


def asked(seen):
    return re.findall(r"^- ([a-z]+-\d+):", seen.text, re.MULTILINE)


def reply(ids, verdict=lambda name: "met"):
    entries = [{"id": name, "reason": "It is so.", "verdict": verdict(name)} for name in ids]
    return json.dumps({"verdicts": entries})
