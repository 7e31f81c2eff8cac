"""A section that a medium adds to an episode's page in the report."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True, kw_only=True)
class MediumPanel:
    template: Path
    """HTML in Jinja, which gets `values` and the episode's `row`. Their text is escaped."""
    values: Mapping[str, Any] = field(default_factory=dict)
    assets: Sequence[Path] = ()
    """Style sheets and classic scripts, in order. Pages share them, and may not fetch anything."""
    data: Any = None
    """What the scripts find in `globalThis.impastoPanel`. It must fit in JSON."""
    downloads: Mapping[str, bytes] = field(default_factory=dict)
    """Files to put beside the page, by name."""
