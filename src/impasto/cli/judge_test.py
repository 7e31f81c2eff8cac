from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from impasto.cli import _judging as j
from impasto.cli import _options as o
from impasto.cli._options import flag
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.judge.reliability import Reliability


def command(
    target: Annotated[Path, Argument(metavar="PICTURE", help="A picture that has a rubric.")],
    judge: Annotated[str, flag("--judge", "MODEL", "The judge to test.")],
    rubric: j.Rubrics = None,
    repeats: Annotated[
        int, Option(metavar="N", min=1, max=100, help="How many times each picture is judged.")
    ] = 2,
    criteria: Annotated[
        int | None, Option(metavar="N", min=3, help="Ask about only N criteria, to spend less.")
    ] = None,
    concurrency: Annotated[
        int, Option(metavar="N", min=1, help="How many requests run at once.")
    ] = 4,
    out: Annotated[
        Path, Option(metavar="DIR", help="The folder for the pictures and verdicts.")
    ] = Path("judge-tests"),
    batch_size: j.BatchSize = None,
    label: j.Label = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    retries: o.Retries = None,
    max_output_tokens: o.MaxOutputTokens = None,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    dry_run: j.DryRun = False,
    as_json: Annotated[bool, flag("--json", None, "Print one JSON object.")] = False,
) -> None:
    """Test a judge and a rubric on pictures whose order is known."""
    from dataclasses import asdict, replace

    from impasto.cli._tables import print_json
    from impasto.core.caps import Caps
    from impasto.core.task import Task
    from impasto.files import digest_of, slug
    from impasto.judge.asking import Judge
    from impasto.judge.choosing import chosen_rubric
    from impasto.judge.reliability import trial_questions, trial_work, try_judge
    from impasto.runs.spending import cap_of

    task = Task.from_image(target)
    if (chosen := chosen_rubric(rubric, task, str(target))) is None:
        raise InputError(f"{target} has no rubric yet; write one with `impasto rubric`.")
    assert task.target
    settings = {"label": label, "base_url": base_url, "api_key_env": api_key_env, "effort": effort}
    spec = o.model_from(
        judge, price, retries=retries, max_output_tokens=max_output_tokens, **settings
    )
    cap, tested = cap_of(max_cost, max_tokens), Judge(spec, Caps(), batch_size)
    folder = out / f"{task.id}_{slug(spec.name)}_{digest_of([tested.name, chosen.id])[:8]}"
    questions = trial_questions(chosen, task.target.pixels, criteria)
    work = trial_work(questions, folder, repeats)
    j.show_estimate([tested.estimate(*job) for job in work], "judging", cap, dry_run)
    tested = tested.checked(work)
    echo(f"Judging; the pictures and verdicts go to {folder}", err=True)
    with j.capped(folder, cap, []) as caps:
        trial = try_judge(replace(tested, caps=caps), questions, folder, repeats, concurrency)
    if as_json:
        print_json(asdict(trial))
    else:
        _print(trial)
    j.fail_with(trial.errors)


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
        "Out of range": "; ".join(trial.out_of_range),
        "Agrees with itself": shown(trial.agreement, ".0%"),
        "Gain from the plea": shown(trial.plea_gain, "+.1f"),
        "Verdicts missing": f"{trial.verdicts_missing:.0%}",
        "Cost": dollars(trial.cost),
    }
    echo("".join(f"\n{label:<20}{fact}" for label, fact in facts.items() if fact))
