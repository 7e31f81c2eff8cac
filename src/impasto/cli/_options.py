"""Flags that several commands share."""

import json
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.core.agent_spec import AgentSpec


def flag(name: str, metavar: str | None, text: str) -> Any:
    return Option(name, metavar=metavar, help=text, show_default=False)


AsJson = Annotated[bool, flag("--json", None, "Print one JSON array.")]
BaseUrl = Annotated[str | None, flag("--base-url", "URL", "The model server's address.")]
Effort = Annotated[str | None, flag("--effort", "LEVEL", "Reasoning effort, such as low or high.")]
PriceText = Annotated[
    str | None,
    flag("--price", "IN,OUT[,CACHED[,WRITE]]", "Dollars for a million tokens, if not known."),
]
Retries = Annotated[int | None, flag("--retries", "N", "Retries of a failed request.")]
MaxOutputTokens = Annotated[int | None, flag("--max-output-tokens", "N", "The longest reply.")]
MaxCost = Annotated[float | None, flag("--max-cost", "USD", "Pause at this total spend.")]
SizeText = Annotated[str | None, flag("--size", "PX|WxH", "The canvas; 1024 px long by default.")]
MaxActions = Annotated[int | None, flag("--max-actions", "N", "Each episode's action budget.")]
Seed = Annotated[
    int | None, flag("--seed", "N", "Generate fresh tasks instead of the frozen list.")
]
Limit = Annotated[int | None, flag("--limit", "N", "Take only the first N tasks.")]
Where = Annotated[
    list[str] | None, flag("--where", "LABEL=VALUE", "Take only tasks with this label.")
]
MediumOptions = Annotated[
    list[str] | None, flag("--option", "NAME[=VALUE]", "A medium's option, such as grid.")
]
Metrics = Annotated[list[str] | None, flag("--metric", "NAME", "Also compute this metric.")]
Scheduler = Annotated[str | None, flag("--scheduler", "ADDRESS", "Work on this Dask cluster.")]


def labels_from(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise InputError(f"--where must be LABEL=VALUE, such as tier=2, not {pair!r}.")
    return dict(pair.split("=", 1) for pair in pairs or [])


def options_from(pairs: list[str] | None) -> dict[str, Any]:
    """`NAME` alone means true."""
    split = (pair.partition("=") for pair in pairs or [])
    return {name.replace("-", "_"): _value(text) if sign else True for name, sign, text in split}


def price_from(text: str | None) -> dict[str, float] | None:
    if text is None:
        return None
    try:
        rates = [float(rate.strip().lstrip("$")) for rate in text.split(",")]
    except ValueError:
        rates = []
    if not 2 <= len(rates) <= 4 or not all(0 <= rate < 1e6 for rate in rates):
        raise InputError(f"--price must be INPUT,OUTPUT in dollars, such as 3,15, not {text!r}.")
    return dict(zip(("input", "output", "cached", "cache_write"), rates, strict=False))


def model_from(name: str, price: str | None = None, **settings: Any) -> "AgentSpec":
    """A judge or another model, from the flags above."""
    from impasto.runs.plan import Plan

    return Plan.parse({"agents": [{"name": name, "price": price_from(price), **settings}]}).agents[
        0
    ]


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
