"""`impasto probe`: measure a program's editability."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, echo

from impasto.cli import _judging as j
from impasto.cli import _options as o
from impasto.cli._options import flag
from impasto.errors import EngineError, InputError, describe

if TYPE_CHECKING:
    from impasto.imaging import Pixels
    from impasto.judge.rubric import Rubric


def command(
    program: Annotated[
        Path, Argument(metavar="FILE", help="A canvas program (.js) or an SVG document (.svg).")
    ],
    size: o.SizeText = None,
    target: Annotated[
        Path | None, flag("--target", "FILE", "Take the elements from this picture's rubric.")
    ] = None,
    rubric: Annotated[
        Path | None, flag("--rubric", "FILE", "Take the elements from this rubric.")
    ] = None,
    out: Annotated[Path | None, flag("--out", "DIR", "Keep each edit's pictures and diff.")] = None,
    renders: Annotated[int, Option(metavar="N", help="The most renders to use.")] = 40,
    editor: Annotated[
        str | None, flag("--editor", "MODEL", "Let a model propose the edits.")
    ] = None,
    base_url: o.BaseUrl = None,
    api_key_env: o.ApiKeyEnv = None,
    effort: o.Effort = None,
    price: o.PriceText = None,
    max_cost: o.MaxCost = None,
    max_tokens: o.MaxTokens = None,
    as_json: Annotated[bool, flag("--json", None, "Print one JSON object.")] = False,
) -> None:
    """Measure the editability of a canvas program or an SVG document.

    Each element is recoloured, moved and removed.
    """
    import json
    from contextlib import ExitStack
    from tempfile import TemporaryDirectory

    from impasto.core.agent import AgentError
    from impasto.core.caps import PausedError
    from impasto.core.source_medium import medium_of_source
    from impasto.editability.medium import EditableMedium
    from impasto.editability.probe import probe
    from impasto.editability.record import SALIENT, record
    from impasto.files import read_text, write_atomically, write_json
    from impasto.imaging.picture import Picture
    from impasto.imaging.read import canvas_size, parse_size

    source = read_text(program)
    medium = medium_of_source(program)
    if not isinstance(medium, EditableMedium):
        raise InputError(f"The medium of {program} has no edits to probe.")
    if out and out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file, not a folder.")
    asked = None if size is None else parse_size(size)
    picture = Picture.from_file(target, asked) if target else None
    pixels = picture.pixels if picture else None
    chosen = _rubric(rubric, target, pixels)
    elements = chosen.elements_on(pixels) if chosen else ()
    try:
        with ExitStack() as stack:
            proposer = None
            if editor:
                from impasto.runs.spending import cap_of
                from impasto.scoring.model_editor import PROPOSALS, ModelEditor

                settings = {"base_url": base_url, "api_key_env": api_key_env, "effort": effort}
                spec, cap = o.model_from(editor, price, **settings), cap_of(max_cost, max_tokens)
                folder = out or Path(stack.enter_context(TemporaryDirectory()))
                proposer = ModelEditor(
                    spec,
                    stack.enter_context(j.capped(folder, cap, [editor, source])),
                    medium.source.language,
                    folder / PROPOSALS,
                    announce=lambda cost: j.show_estimate([cost], "program", cap, dry_run=False),
                )
            result = probe(
                medium,
                source,
                picture.size if picture else canvas_size(asked),
                {element.name: element.region for element in elements if element.region},
                renders=renders,
                proposer=proposer,
            )
    except (EngineError, AgentError, PausedError) as error:
        echo(f"impasto: {describe(error)}", err=True)
        raise Exit(1) from None

    details = record(result, chosen.id if chosen else SALIENT, out)
    if out:
        write_json(out / "details.json", details)
        for edit in details["edits"]:
            if edit["after"]:
                write_atomically((out / edit["after"]).with_suffix(".diff"), edit["diff"])
    if as_json:
        echo(json.dumps(details, indent=1))
    elif not result.problem:
        _show(details)
    if result.problem:
        echo(f"impasto: {program} cannot be probed. {result.problem}", err=True)
        raise Exit(1)


def _rubric(path: Path | None, target: Path | None, pixels: "Pixels | None") -> "Rubric | None":
    from impasto.judge.rubric import read_rubric
    from impasto.judge.rubric_library import find_rubric

    if path is None:
        found = None if pixels is None else find_rubric(pixels, "")
        if target and not (found and found.elements):
            echo(
                f"{target} has no rubric, so the render's most salient shapes are probed.", err=True
            )
        return found if found and found.elements else None
    rubric = read_rubric(path)
    if not rubric.fingerprint or not rubric.elements:
        raise InputError(f"The rubric {path} is refused at elements: it has no regions to probe.")
    if pixels is not None and not rubric.fits(pixels, ""):
        from impasto.judge.choosing import misfit

        raise misfit(rubric, path, str(target))
    return rubric


def _show(details: dict[str, Any]) -> None:
    for element in details["elements"]:
        tied = "  (tied to other elements by shared state)" * (element["independence"] < 0.5)
        echo(f"{element['score']:.2f}  {element['name']}{tied}")
        for edit in details["edits"]:
            if edit["element"] == element["name"]:
                echo(f"      {edit['score']:.2f}  {edit['kind']:<8}  {edit['description']}")
                if edit["note"]:
                    echo(f"{'':22}{edit['note']}")
    if not details["elements"]:
        echo("Nothing stands out in the picture, so there is nothing to edit.")
    echo(
        f"Editability {details['editability']:.2f}, "
        f"from {details['renders']} renders (regions: {details['regions']})."
    )
