from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

from impasto.cli import _judging as j
from impasto.cli import _options as o
from impasto.cli._options import flag
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.core.agent_spec import AgentSpec
    from impasto.core.task import Task
    from impasto.judge.rubric import Rubric
    from impasto.judge.rubric_set import RubricSet
    from impasto.models.ledger import Spend


def command(
    target: Annotated[
        Path | None,
        Argument(metavar="[PICTURE]", help="The picture that is to be drawn.", show_default=False),
    ] = None,
    prompt: Annotated[
        str | None, flag("--prompt", "TEXT", "A prompt, in place of a picture.")
    ] = None,
    suite: Annotated[
        str | None, flag("--suite", "SUITE", "Get a rubric for each task, in the folder --out.")
    ] = None,
    model: Annotated[
        str | None, flag("--model", "MODEL", "The model that writes a missing rubric.")
    ] = None,
    again: Annotated[
        bool, flag("--again", None, "Write a new rubric even if there is one.")
    ] = False,
    check: Annotated[
        Path | None,
        flag("--check", "FILE", "Check that this rubric is valid and fits the picture."),
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="PATH", help="Also save the rubric here.")
    ] = None,
    limit: o.Limit = None,
    where: o.Where = None,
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
    as_json: Annotated[bool, flag("--json", None, "Print the rubric itself.")] = False,
) -> None:
    """Find or write the rubric for a picture, a prompt or every task of a suite."""
    from impasto.core.task import Task
    from impasto.files import write_atomically
    from impasto.judge.choosing import chosen_rubric, look_up
    from impasto.judge.rubric import read_rubric
    from impasto.judge.rubric_set import RubricSet
    from impasto.runs.spending import cap_of
    from impasto.text import counted, printable

    subjects = sum(given is not None for given in (target, prompt, suite))
    if subjects > 1 or not (subjects or check):
        raise InputError("Give exactly one of: a picture, --prompt or --suite.")
    if check and (model or again or suite):
        raise InputError("--check writes nothing, so it takes no --model, --again or --suite.")
    if suite and (not out or out.is_file() or as_json):
        raise InputError("--suite writes a folder of rubrics; name it with --out, without --json.")
    if (limit is not None or where) and not suite:
        raise InputError("--limit and --where choose among the tasks of a --suite.")
    settings = {"label": label, "base_url": base_url, "api_key_env": api_key_env, "effort": effort}
    limits = {"retries": retries, "max_output_tokens": max_output_tokens}
    author = o.model_from(model, price, **settings, **limits) if model else None
    cap = cap_of(max_cost, max_tokens)

    if suite:
        tasks, missing = _tasks_of(suite, limit, where)
        rubrics = RubricSet(tasks, out, again)
        problems = _complete(rubrics, author, batch_size, cap, dry_run)
        done = f"{len(rubrics.found)} of {counted(len(rubrics.tasks), 'rubric')}"
        echo(f"{out} holds {done}. Give the folder to `impasto grade --rubric`.")
        return j.fail_with([*missing, *problems])
    task = Task.from_image(target) if target else None
    task = Task.from_prompt(prompt) if prompt is not None else task
    if check:
        subject = str(target or "this prompt")
        rubric = chosen_rubric(check, task, subject) if task else read_rubric(check)
    else:
        assert task
        rubrics = RubricSet([task], None, again)
        j.fail_with(_complete(rubrics, author, batch_size, cap, dry_run))
        rubric = rubrics.found[task.id]
        if look_up(task) != rubric:
            echo("Another rubric comes first; give this one to `grade` with --rubric.", err=True)
    assert rubric
    if out:
        write_atomically(out, rubric.to_json())
    if as_json:
        return echo(rubric.to_json(), nl=False)
    return echo("\n".join(map(printable, _summary(rubric))))


def _tasks_of(
    name: str, limit: int | None, where: list[str] | None
) -> tuple[list["Task"], list[str]]:
    """The tasks, and why any other could not be had."""
    from itertools import islice

    from impasto.core.suite import Selection
    from impasto.suites.lookup import find_suite

    if limit is not None and limit < 1:
        raise InputError(f"--limit must be at least 1, not {limit}.")
    suite, subset = find_suite(name)
    missing: list[str] = []
    selection = Selection(
        medium=suite.default_medium,
        subset=subset,
        limit=limit,
        where=o.labels_from(where),
        on_missing=missing.append,
    )
    chosen = (task for task in suite.tasks(selection) if selection.matches(task.labels))
    return [task for task in islice(chosen, limit) if not task.is_question], missing


def _complete(
    rubrics: "RubricSet",
    spec: "AgentSpec | None",
    batch_size: int | None,
    cap: "Spend",
    dry_run: bool,
) -> list[str]:
    """Write the rubrics that are lacking. Returns why any still is."""
    from impasto.core.caps import Caps
    from impasto.files import cache_folder
    from impasto.judge.asking import Judge
    from impasto.judge.writing import writing_estimate
    from impasto.text import dollars, printable

    if not (lacking := rubrics.lacking):
        j.show_estimate([], "rubric", cap, dry_run)
        rubrics.save()
        return []
    if spec is None:
        others = f" and {len(lacking) - 1} more" if len(lacking) > 1 else ""
        raise InputError(
            f"Name a model to write a rubric for {lacking[0].id}{others}, with --model."
        )
    author = Judge(spec, Caps())
    j.show_estimate([writing_estimate(task, author) for task in lacking], "rubric", cap, dry_run)
    author.preflight()
    rubrics.save()
    problems = []
    work = [author.name, *(task.id for task in rubrics.tasks)]
    with j.capped(cache_folder() / "rubric-drafts", cap, work) as caps:
        for task, written in rubrics.write(Judge(spec, caps, batch_size)):
            if isinstance(written, str):
                problems.append(written)
            else:
                cost = dollars(written.cost)
                echo(printable(f"{task.id}: cached as {written.path}. Cost: {cost}."), err=True)
    return problems


def _summary(rubric: "Rubric") -> list[str]:
    counts = (
        f"{sum(len(node.criteria) for node in branch.categories)} {branch.dimension}"
        for branch in rubric.tree
    )
    return [
        rubric.title,
        f"Rubric    {rubric.id}",
        f"Author    {rubric.author}, {rubric.labelling}",
        f"Criteria  {len(rubric.leaves)}: {', '.join(counts)}",
        f"Elements  {', '.join(element.name for element in rubric.elements)}",
    ]
