from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option, echo

from impasto.cli import _options as o
from impasto.cli._options import flag
from impasto.errors import InputError

if TYPE_CHECKING:
    from impasto.judge.rubric import Rubric


def command(
    target: Annotated[
        Path | None, Argument(metavar="[PICTURE]", help="Any scan of the work.", show_default=False)
    ] = None,
    prompt: Annotated[
        str | None, flag("--prompt", "TEXT", "A prompt, in place of a picture.")
    ] = None,
    model: Annotated[
        str | None, flag("--model", "MODEL", "Writes the rubric, if there is none yet.")
    ] = None,
    again: Annotated[bool, flag("--again", None, "Write a new one even so.")] = False,
    check: Annotated[
        Path | None, flag("--check", "FILE", "Validate this rubric, and that it fits the picture.")
    ] = None,
    out: Annotated[
        Path | None, Option("--out", "-o", metavar="FILE", help="Also save the rubric here.")
    ] = None,
    base_url: o.BaseUrl = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    retries: o.Retries = None,
    max_output_tokens: o.MaxOutputTokens = None,
    as_json: Annotated[bool, flag("--json", None, "Print the rubric itself.")] = False,
) -> None:
    """Find or write the rubric for a picture or a prompt."""
    from impasto.core.agent import AgentError
    from impasto.core.caps import Caps
    from impasto.core.task import Task
    from impasto.files import write_atomically
    from impasto.judge.asking import Judge
    from impasto.judge.choosing import fits, look_up, misfit
    from impasto.judge.rubric import read_rubric
    from impasto.judge.writing import write_rubric
    from impasto.text import dollars, printable

    if (target and prompt is not None) or not (target or prompt is not None or check):
        raise InputError("Give either a picture or --prompt.")
    if check and (model or again):
        raise InputError("--check writes nothing, so it takes neither --model nor --again.")
    task = Task.from_image(target) if target else None
    task = Task.from_prompt(prompt) if prompt is not None else task
    subject = str(target or "this prompt")
    rubric = read_rubric(check) if check else task and look_up(task)
    if check and rubric and task and not fits(rubric, task):
        raise misfit(rubric, check, subject)
    if task and (again or not rubric):
        if not model:
            raise InputError(f"Name a model to write a rubric for {subject}, with --model.")
        settings = {"base_url": base_url, "effort": effort, "retries": retries}
        spec = o.model_from(model, price, max_output_tokens=max_output_tokens, **settings)
        author = Judge(spec, Caps())
        author.preflight()
        try:
            written = write_rubric(task, author, rubric.version + 1 if rubric else 1)
        except AgentError as error:
            echo(f"impasto: {printable(str(error))}", err=True)
            raise Exit(1) from None
        rubric = written.rubric
        echo(f"Cached as {written.path}. Cost: {dollars(written.cost)}.", err=True)
        if look_up(task) != rubric:
            echo(f"Another rubric comes first; grade with --rubric {written.path}", err=True)
    assert rubric
    if out:
        write_atomically(out, rubric.to_json())
    if as_json:
        echo(rubric.to_json(), nl=False)
    else:
        echo("\n".join(map(printable, _summary(rubric))))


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
