"""Reading what release 0.1.0 stored. Its files are never rewritten."""

from typing import Any

from impasto.core.answer_key import AnswerKey
from impasto.files import digest_of

RELEASE = "0.1.0"
UNKNOWN_OPTIONS = ("published_tools",)
"""An episode that lacks one of these matches either value: it had the only tools there were."""

_BUILT_IN_WORDING = (
    "Reproduce the target picture as faithfully as you can.",
    "Draw this:",
    "The canvas holds a picture, part of which has been wiped to white. "
    "Draw what is missing, as it is in the target. Leave the rest as it is.",
    "The canvas holds a picture, part of which has been wiped to white. "
    "Draw what is missing. Leave the rest as it is.",
)
_LABELS_OF_A_FIGURE = {"family", "tier", "kind", "figure", "difficulty"}
_UNLISTED_SCORES = {
    "pixels": "mse",
    "process": "peak_likeness below_peak",
    "answers": "count_error",
    "strokes": "stroke_precision stroke_recall stroke_displacement stroke_damage "
    "parts_drawn parts_missed parts_added",
    "failure-modes": "spiralling drift wrong_count imprecision stopped_early",
}


def upgraded_spec(spec: dict[str, Any], key: AnswerKey) -> dict[str, Any]:
    brief = str(spec.get("brief"))
    built_in = next((start for start in _BUILT_IN_WORDING if brief.startswith(start)), "")
    is_figure = set(spec.get("labels") or ()) >= _LABELS_OF_A_FIGURE
    return spec | {
        "prompt": "" if is_figure else brief.removeprefix(built_in).strip(),
        "tools": None,
        "harness_version": RELEASE,
        "impasto_version": RELEASE,
        "prompt_hash": digest_of(spec.get("instructions"))[:12],
        "key_hash": key.digest,
    }


def upgraded_grade(grade: dict[str, Any], disqualified: bool) -> dict[str, Any]:
    unlisted = _UNLISTED_SCORES.get(str(grade.get("metric")), "").split()
    scales = {
        name: scale | {"listed": False} if name in unlisted else scale
        for name, scale in grade["scales"].items()
    }
    return grade | {"scales": scales, "disqualified": disqualified}
