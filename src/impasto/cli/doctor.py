import json
import sys
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit

from impasto.cli import _options as o

if TYPE_CHECKING:
    from impasto.models.doctor import DoctorReport


def command(
    agent: Annotated[str, Argument(metavar="AGENT", help="A model, as PROVIDER:MODEL.")],
    base_url: o.BaseUrl = None,
    api_key_env: Annotated[
        str | None,
        o.flag(
            "--api-key-env", "VARIABLE", "The environment variable that holds the server's key."
        ),
    ] = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    max_output_tokens: Annotated[
        int | None, o.flag("--max-output-tokens", "N", "The most tokens in one reply.")
    ] = None,
) -> None:
    """Check that a model sees, calls tools and counts in pixels. It costs one small request."""
    import asyncio

    from impasto.core.agent import AgentError
    from impasto.models.doctor import examine

    spec = o.model_from(
        agent,
        price,
        base_url=base_url,
        api_key_env=api_key_env,
        effort=effort,
        max_output_tokens=max_output_tokens,
        retries=1,
    )
    try:
        report = asyncio.run(examine(spec))
    except AgentError as error:
        print(f"impasto: {error}", file=sys.stderr)
        raise Exit(1) from None
    print(agent)
    for name, finding in _findings(report).items():
        print(f"  {name:<15}{finding}")
    raise Exit(0 if report.sees and report.calls_tools else 1)


def _findings(report: "DoctorReport") -> dict[str, str]:
    turn = report.turn
    shown, named = " and ".join(report.shown), " and ".join(report.named) or "no colour"
    cost = "cost unknown (give one with --price)" if turn.cost is None else f"${turn.cost:.4f}"
    tokens = f"{turn.tokens.input:,} tokens in, {turn.tokens.output:,} out"
    instead = ", ".join(call.tool for call in turn.calls) or turn.text
    how = "yes" if turn.calls else "yes, as text, which Impasto reads"
    return {
        "Sees images": f"{'yes' if report.sees else 'NO'}: shown {shown}, it named {named}",
        "Calls tools": how if report.calls_tools else f"NO: it replied {instead[:200]!r}",
        "Coordinates": _coordinates(report),
        "Request": f"{tokens}, {turn.seconds:.1f} s, {cost}",
        "Settings sent": json.dumps(report.settings),
    }


def _coordinates(report: "DoctorReport") -> str:
    if not report.position:
        return "unknown: it gave no position"
    said = "the dot was at {}, {} and it said {:g}, {:g}".format(*report.dot, *report.position)
    if report.coordinates == "0-1000":
        return f"0 to 1000, NOT pixels: {said}. Run it with --coordinates 0-1000."
    return f"{report.coordinates or 'unknown'}: {said}"
