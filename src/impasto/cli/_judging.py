"""What the commands that pay a judge have in common."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option, echo

from impasto.cli._options import flag, models_from
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.core.agent_spec import AgentSpec
    from impasto.models.ledger import EpisodeCaps, Spend

Judges = Annotated[
    list[str] | None,
    flag("--judge", "MODEL", "Have this model judge. Repeat the flag for a panel."),
]
Rubrics = Annotated[
    Path | None, flag("--rubric", "FILE|DIR", "Judge by this rubric, or by those in a folder.")
]
Label = Annotated[str | None, flag("--label", "NAME", "The model's name in results.")]
BatchSize = Annotated[
    int | None,
    Option(
        metavar="N",
        min=1,
        help="The most criteria in one request; 45 by default.",
        show_default=False,
    ),
]
DryRun = Annotated[bool, flag("--dry-run", None, "Show the estimate, and pay for nothing.")]


def judges_and_editor(
    judges: Sequence[str], editor: str | None, **settings: Any
) -> tuple[list["AgentSpec"], "AgentSpec | None"]:
    from impasto.core.caps import Caps
    from impasto.judge.asking import Judge

    given = list(dict.fromkeys([*judges, *filter(None, [editor])]))
    if settings.get("label") and len(given) > 1:
        raise InputError(
            f"--label names one model; give each its own, as in '{given[0]} label=NAME'."
        )
    models = models_from(given, **settings)
    panel = models[: len(set(judges))]
    names = [Judge(spec, Caps()).name for spec in panel]
    if len(set(names)) < len(names) or len(models) < len(given):
        raise InputError(
            f"Two of the models have one name; give each its own, as in '{given[0]} label=NAME'."
        )
    return panel, models[given.index(editor)] if editor else None


def show_estimate(costs: Sequence[float | None], noun: str, cap: "Spend", dry_run: bool) -> None:
    """A dry run ends here."""
    from impasto.runs.spending import estimate_sentence

    sentence = estimate_sentence(costs, noun, cap)
    if dry_run:
        echo(sentence or "There is nothing to pay for.")
        raise Exit
    if sentence:
        echo(sentence, err=True)


@contextmanager
def capped(folder: Path, cap: "Spend", work: Sequence[str]) -> Iterator["EpisodeCaps"]:
    """Caps that Ctrl-C pauses too. The same work shares one cap, however often it is resumed."""
    from impasto.cli._signals import INTERRUPTED, pausing_on_signals
    from impasto.models.ledger import EpisodeCaps
    from impasto.runs.listener import Listener
    from impasto.runs.spending import open_ledger

    listener = Listener()
    with pausing_on_signals(listener), listener.stop_signal(folder) as halt:
        yield EpisodeCaps(halt=halt, ledger=open_ledger(folder, cap, work))
    if listener.interrupted:
        echo("Paused; the same command goes on from here.", err=True)
        raise Exit(INTERRUPTED)


def fail_with(problems: Sequence[str]) -> None:
    from impasto.text import printable

    for problem in dict.fromkeys(problems):
        echo(f"impasto: {printable(problem)}", err=True)
    if problems:
        raise Exit(1)
