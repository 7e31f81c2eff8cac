"""Made-up pictures, rubrics and verdicts, for tests of judging."""

import json
import re

import numpy as np
from PIL import Image

from impasto.imaging.fingerprint import Scan
from impasto.judge.ontology import ONTOLOGY
from impasto.judge.rubric import parse_rubric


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


def asked(seen):
    return re.findall(r"^- ([a-z]+-\d+):", seen.text, re.MULTILINE)


def reply(ids, verdict=lambda name: "met"):
    entries = [{"id": name, "reason": "It is so.", "verdict": verdict(name)} for name in ids]
    return json.dumps({"verdicts": entries})
