"""Prompts as the Parquet file that verl reads."""

import re
from collections.abc import Iterable
from typing import Any

import pyarrow as pa

from impasto.training.rows import Row

_TEXT = pa.string()
SCHEMA = pa.schema(
    {
        "data_source": _TEXT,
        "prompt": pa.list_(pa.struct({"role": _TEXT, "content": _TEXT})),
        "images": pa.list_(pa.struct({"bytes": pa.binary()})),
        "ability": _TEXT,
        "reward_model": pa.struct({"style": _TEXT, "ground_truth": _TEXT}),
        "extra_info": pa.struct({"index": pa.int64()}),
    }
)
_PLACEHOLDER = re.compile("<(image|video|audio)>")


def verl_rows(rows: Iterable[Row], medium: str) -> Iterable[dict[str, Any]]:
    for index, row in enumerate(rows):
        yield {
            "data_source": f"impasto/{medium}",
            "prompt": [
                {"role": message["role"], "content": "\n".join(map(_text, message["content"]))}
                for message in row["prompt"]
            ],
            "images": [{"bytes": png} for png in row["images"]],
            "ability": "drawing",
            "reward_model": {"style": "rule", "ground_truth": row["task"]},
            "extra_info": {"index": index},
        }


def _text(part: dict[str, str]) -> str:
    """verl takes each `<image>` for a picture, so a briefing that names that tag gets a space."""
    return _PLACEHOLDER.sub(r"<\1 >", part["text"]) if "text" in part else "<image>"
