from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, echo, format_filename

from impasto.cli import _judging as j
from impasto.cli import _options as o
from impasto.cli._options import flag
from impasto.errors import InputError
from impasto.text import printable

if TYPE_CHECKING:
    from impasto.judge.loose_pictures import LoosePictures
    from impasto.models.ledger import Spend

_COLUMNS = {
    "likeness": ("Likeness", ".3f"),
    "ssim": ("SSIM", ".3f"),
    "flat_ssim": ("(flat)", ".3f"),
    "rmse": ("RMSE", ".1f"),
    "flat_rmse": ("(flat)", ".1f"),
}
_TERMS = ("structure", "colour", "detail")
_JUDGED_COLUMNS = {
    "basic": ("Basic", ".1f"),
    "reconstruction": ("Recon.", ".1f"),
    "aesthetic": ("Aesth.", ".1f"),
    "visual": ("Visual", ".1f"),
}


def command(
    target: Annotated[Path, Argument(help="The picture or the mesh that was to be copied.")],
    candidates: Annotated[
        list[Path],
        Argument(
            metavar="CANDIDATE...", help="Pictures, meshes, or programs such as a.js or a.svg."
        ),
    ],
    size: Annotated[
        str | None, flag("--size", "PX|WxH", "A program's canvas; 1024 px long by default.")
    ] = None,
    options: o.MediumOptions = None,
    judge: j.Judges = None,
    rubric: j.Rubrics = None,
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
    as_json: o.AsJson = False,
) -> None:
    """Score pictures, programs or meshes against a target, and have a model judge them.

    Likeness runs from 0 to 1. SSIM and RMSE are shown beside what one flat colour scores. A
    picture of other proportions is stretched to the target's. A program that breaks a rule of its
    medium scores 0. A mesh must be in the same units and place as its target.
    """
    from impasto.cli._tables import print_json
    from impasto.imaging.read import parse_size
    from impasto.scoring.candidates import scored_picture

    if (rubric or dry_run) and not judge:
        raise InputError("--rubric and --dry-run are for judging; name a model with --judge.")
    canvas = parse_size(size) if size else None
    rows, pictures = [], []
    for path in candidates:
        scores, picture = scored_picture(target, path, canvas, o.options_from(options))
        rows.append({"image": str(path), **scores})
        pictures.append(picture if judge else None)
    if judge:
        from impasto.judge.loose_pictures import LoosePictures
        from impasto.runs.spending import cap_of

        specs, _ = j.judges_and_editor(
            judge,
            None,
            label=label,
            base_url=base_url,
            api_key_env=api_key_env,
            price=price,
            effort=effort,
            retries=retries,
            max_output_tokens=max_output_tokens,
        )
        loose = LoosePictures(target, pictures, specs, rubric, batch_size)
        judged = _judged(loose, cap_of(max_cost, max_tokens), dry_run)
        rows = [row | more for row, more in zip(rows, judged, strict=True)]
    if as_json:
        print_json(rows)
    else:
        _print(rows, _columns_for(target) | (_JUDGED_COLUMNS if judge else {}))
    j.fail_with([error for row in rows for error in row.get("errors", ())])


def _columns_for(target: Path) -> dict[str, tuple[str, str]]:
    from impasto.core.medium import find_medium
    from impasto.core.options import medium_for_target

    scales = find_medium(medium_for_target(target)).scorer.scales
    if _COLUMNS.keys() <= scales.keys():
        return _COLUMNS
    shown = (name for name, each in scales.items() if each.listed or each.higher_is_better is None)
    return {name: (name, ".3f") for name in shown}


def _judged(loose: "LoosePictures", cap: "Spend", dry_run: bool) -> list[dict[str, Any]]:
    from impasto.core.agent import AgentError
    from impasto.core.caps import PausedError
    from impasto.text import dollars

    j.show_estimate(loose.estimates(), "picture", cap, dry_run)
    with j.capped(loose.folder, cap, loose.work) as caps:
        try:
            judged = loose.judge(caps)
        except (AgentError, PausedError) as error:
            j.fail_with([f"The target has no rubric to be judged by: {error}"])
    echo(
        f"The judging has cost {dollars(loose.cost)}; its verdicts are in {loose.folder}", err=True
    )
    return judged


def _print(rows: list[dict[str, Any]], columns: dict[str, tuple[str, str]]) -> None:
    def line(cells: Iterable[str]) -> str:
        widths = (max(len(heading) + 2, 8) for heading, _ in columns.values())
        return "".join(cell.rjust(width) for cell, width in zip(cells, widths, strict=True))

    def numbers(scores: dict[str, Any], absent: str) -> str:
        cells = (
            absent if scores.get(name) is None else format(scores[name], form)
            for name, (_, form) in columns.items()
        )
        return line(cells)

    print(line(heading for heading, _ in columns.values()) + "  Image")
    for row in rows:
        terms = (f"{name} {row[key]:.2f}" for name in _TERMS if (key := f"likeness_{name}") in row)
        why = f"  {row.get('disqualified') or ', '.join(terms)}"
        print(printable(f"{numbers(row, '–')}  {format_filename(row['image'])}{why}"))
        for name, scores in row.get("judges", {}).items():
            print(printable(f"{numbers(scores, '')}    by {name}"))
        if "agreement" in row:
            disputed = ", ".join(row["disputed"]) or "none"
            print(f"  The judges agree on {row['agreement']['share']:.0%}. Disputed: {disputed}.")
