"""Importing this registers Impasto's Gymnasium environments."""

from impasto.core.plugins import MEDIA
from impasto.errors import missing_extra

try:
    from gymnasium import register
except ImportError:
    raise missing_extra("impasto.gym", "gym") from None

__all__: list[str] = []

for _medium in MEDIA.names():
    register(
        f"Impasto/{_medium.title()}-v1",
        "impasto.adapters.gym_env:ToolCalls",
        kwargs={"medium": _medium},
    )
register("Impasto/InkCurves-v1", "impasto.adapters.gym_env:Curves")
