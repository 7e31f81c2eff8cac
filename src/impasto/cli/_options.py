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
ApiKeyEnv = Annotated[
    str | None,
    flag("--api-key-env", "VARIABLE", "The environment variable that holds the server's key."),
]
Effort = Annotated[str | None, flag("--effort", "LEVEL", "Reasoning effort, such as low or high.")]
PriceText = Annotated[
    str | None,
    flag(
        "--price", "IN,OUT[,CACHED[,WRITE]]", "The model's price, in dollars for a million tokens."
    ),
]
Retries = Annotated[
    int | None, flag("--retries", "N", "How often to retry a failed request; 6 by default.")
]
MaxOutputTokens = Annotated[
    int | None, flag("--max-output-tokens", "N", "The most tokens in one reply.")
]
MaxCost = Annotated[
    float | None,
    flag("--max-cost", "USD", "Pause when the work has cost this much; 10 by default."),
]
MaxTokens = Annotated[
    int | None,
    flag("--max-tokens", "N", "The cap for models whose price is unknown; 5,000,000 by default."),
]
SizeText = Annotated[
    str | None, flag("--size", "PX|WxH", "The canvas's long side, or both sides; 1024 by default.")
]
MaxActions = Annotated[
    int | None, flag("--max-actions", "N", "How many actions each episode may use.")
]
Seed = Annotated[
    int | None, flag("--seed", "N", "Generate new tasks instead of the suite's standard ones.")
]
Limit = Annotated[int | None, flag("--limit", "N", "Take only the first N tasks.")]
Where = Annotated[
    list[str] | None, flag("--where", "LABEL=VALUE", "Take only tasks with this label.")
]
MEDIUM_HELP = "What to draw with: ink, pencil, code, svg, solid, or your own python:MODULE:CLASS."
MediumOptions = Annotated[
    list[str] | None, flag("--option", "NAME[=VALUE]", "Set an option of the medium, such as grid.")
]
Metrics = Annotated[
    list[str] | None,
    flag("--metric", "NAME", "Also compute this metric. Yours is python:MODULE:CLASS."),
]
NoMetrics = Annotated[list[str] | None, flag("--no-metric", "NAME", "Skip this metric.")]
Overwrite = Annotated[bool, flag("--overwrite", None, "Replace the file if it exists.")]
Scheduler = Annotated[str | None, flag("--scheduler", "ADDRESS", "Work on this Dask cluster.")]


def labels_from(pairs: list[str] | None) -> dict[str, str]:
    for pair in pairs or []:
        if "=" not in pair:
            raise InputError(f"--where must be LABEL=VALUE, such as tier=2, not {pair!r}.")
    split = (pair.partition("=") for pair in pairs or [])
    return _once_each("--where", [(name, text) for name, _, text in split])


def options_from(pairs: list[str] | None) -> dict[str, Any]:
    """`NAME` alone means true."""
    split = (pair.partition("=") for pair in pairs or [])
    named = [(name.replace("-", "_"), _value(text) if sign else True) for name, sign, text in split]
    return _once_each("--option", named)


def model_from(name: str, price: str | None = None, **settings: Any) -> "AgentSpec":
    """A judge or another model, from the flags above."""
    return models_from([name], price=price, **settings)[0]


def models_from(names: list[str], **settings: Any) -> list["AgentSpec"]:
    from impasto.runs.agent_settings import agent_from, check_keys, with_settings

    models = with_settings([agent_from(name) for name in names], settings, override=False)
    check_keys(models)
    return models


def _once_each(flag: str, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, value in pairs:
        if values.setdefault(name, value) != value:
            raise InputError(f"{flag} gives {name!r} two values, but it takes one.")
    return values


def _value(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
