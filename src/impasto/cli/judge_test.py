from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

from impasto.cli import _options as o
from impasto.cli._options import flag
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.judge.reliability import Reliability


def command(
    target: Annotated[Path, Argument(metavar="PICTURE", help="A picture that has a rubric.")],
    judge: Annotated[str, flag("--judge", "MODEL", "The judge to test.")],
    rubric: Annotated[Path | None, flag("--rubric", "FILE", "Judge by this rubric.")] = None,
    repeats: Annotated[
        int, Option(metavar="N", min=1, max=100, help="Judgings of each picture.")
    ] = 2,
    criteria: Annotated[
        int | None, Option(metavar="N", min=3, help="Ask about only N criteria, to spend less.")
    ] = None,
    concurrency: Annotated[int, Option(metavar="N", min=1, help="Requests at once.")] = 4,
    out: Annotated[Path, Option(metavar="DIR", help="Keeps the pictures and verdicts.")] = Path(
        "judge-tests"
    ),
    base_url: o.BaseUrl = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    retries: o.Retries = None,
    max_output_tokens: o.MaxOutputTokens = None,
    max_cost: o.MaxCost = None,
    as_json: Annotated[bool, flag("--json", None, "Print one JSON object.")] = False,
) -> None:
    """Test a judge on pictures whose order is known."""
    from dataclasses import asdict

    from impasto.cli._signals import INTERRUPTED, pausing_on_signals
    from impasto.cli._tables import print_json
    from impasto.core.task import Task
    from impasto.files import digest_of, slug
    from impasto.judge.asking import Judge
    from impasto.judge.choosing import fits, look_up, misfit
    from impasto.judge.reliability import try_judge
    from impasto.judge.rubric import read_rubric
    from impasto.models.ledger import EpisodeCaps
    from impasto.runs.listener import Listener
    from impasto.runs.spending import cap_of, open_ledger
    from impasto.text import printable

    task = Task.from_image(target)
    chosen = read_rubric(rubric) if rubric else look_up(task)
    if chosen is None:
        raise InputError(f"{target} has no rubric yet; write one with `impasto rubric`.")
    if rubric and not fits(chosen, task):
        raise misfit(chosen, rubric, str(target))
    assert task.target
    settings = {"base_url": base_url, "effort": effort, "retries": retries}
    spec = o.model_from(judge, price, max_output_tokens=max_output_tokens, **settings)
    cap = cap_of(max_cost, None)
    listener, caps = Listener(), EpisodeCaps()
    tested = Judge(spec, caps)
    tested.preflight()
    folder = out / f"{task.id}_{slug(judge)}_{digest_of([tested.name, chosen.id])[:8]}"
    echo(f"Judging; the pictures and verdicts go to {folder}", err=True)
    with pausing_on_signals(listener), listener.stop_signal(folder) as caps.halt:
        caps.ledger = open_ledger(folder, cap, [])
        trial = try_judge(
            tested, chosen, task.target.pixels, folder, repeats, criteria, concurrency
        )
    if as_json:
        print_json(asdict(trial))
    else:
        _print(trial)
    for error in trial.errors:
        echo(f"impasto: {printable(error)}", err=True)
    if trial.errors or trial.pairs_judged < trial.pairs:
        raise Exit(INTERRUPTED if listener.interrupted else 1)


def _print(trial: "Reliability") -> None:
    from impasto.cli._tables import print_table
    from impasto.text import dollars

    def shown(value: float | None, form: str) -> str:
        return "missing" if value is None else format(value, form)

    headings = [f"Visual {repeat}" for repeat, _ in enumerate(trial.visual["target"], 1)]
    rows = ([name, *(shown(s, ".1f") for s in scores)] for name, scores in trial.visual.items())
    print_table(["Picture", *headings], rows, 1)
    judged = f"{trial.pairs_judged} of {trial.pairs} pairs judged"
    facts = {
        "Ordered rightly": f"{shown(trial.ordered_rightly, '.0%')} ({judged})",
        "Failed to find": ", ".join(trial.misordered),
        "Agrees with itself": shown(trial.agreement, ".0%"),
        "Gain from the plea": shown(trial.plea_gain, "+.1f"),
        "Verdicts missing": f"{trial.verdicts_missing:.0%}",
        "Cost": dollars(trial.cost),
    }
    echo("".join(f"\n{label:<20}{fact}" for label, fact in facts.items() if fact))
