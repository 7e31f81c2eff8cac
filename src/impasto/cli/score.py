from pathlib import Path
from typing import Annotated

from typer import Argument, format_filename

from impasto.cli._options import AsJson, flag
from impasto.text import printable

_COLUMNS = {"likeness": ".3f", "ssim": ".3f", "flat_ssim": ".3f", "rmse": ".1f", "flat_rmse": ".1f"}


def command(
    target: Annotated[Path, Argument(help="The picture that was to be drawn.")],
    candidates: Annotated[
        list[Path], Argument(metavar="CANDIDATE...", help="Pictures, or programs such as a.js.")
    ],
    size: Annotated[
        str | None, flag("--size", "PX|WxH", "A program's canvas; 1024 px long by default.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score pictures or programs against a target.

    Likeness runs from 0 to 1. SSIM and RMSE are shown beside what one flat colour scores. A
    picture of other proportions is stretched to the target's. A program that breaks a rule of its
    medium scores 0.
    """
    from impasto.cli._tables import print_json
    from impasto.imaging.read import parse_size
    from impasto.scoring.candidates import score_candidate

    canvas = parse_size(size) if size else None
    rows = [{"image": str(path), **score_candidate(target, path, canvas)} for path in candidates]
    if as_json:
        return print_json(rows)
    print("Likeness    SSIM  (flat)    RMSE  (flat)  Image")
    for row in rows:
        numbers = "".join(
            f"{'–' if row.get(name) is None else format(row[name], form):>8}"
            for name, form in _COLUMNS.items()
        )
        why = f"  {row['disqualified']}" if "disqualified" in row else ""
        print(printable(f"{numbers}  {format_filename(row['image'])}{why}"))
    return None
