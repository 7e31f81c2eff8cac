import json
from pathlib import Path
from typing import Annotated, Any

import typer


def command(
    target: Annotated[Path, typer.Argument(help="The picture that was to be drawn.")],
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Pictures to score.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array.")] = False,
) -> None:
    """Score pictures against a target.

    Likeness runs from 0 to 1. SSIM and RMSE are shown beside what one flat colour scores. A
    picture of other proportions is stretched to the target's.
    """
    from impasto.imaging.classic import Classic
    from impasto.imaging.likeness import Likeness
    from impasto.imaging.read import read_image

    wanted = read_image(target)
    likeness, classic = Likeness(wanted), Classic(wanted)
    rows: list[dict[str, Any]] = []
    for path in images:
        pixels = read_image(path)
        rows.append({"image": str(path), "likeness": likeness(pixels), **classic(pixels)})
    print(json.dumps(rows, indent=2) if as_json else _table(rows))


def _table(rows: list[dict[str, Any]]) -> str:
    lines = ["Likeness    SSIM  (flat)    RMSE  (flat)  Image"]
    for row in rows:
        ssim = f"{row['ssim']:6.3f}  {row['flat_ssim']:6.3f}"
        rmse = f"{row['rmse']:6.1f}  {row['flat_rmse']:6.1f}"
        name = typer.format_filename(row["image"])
        lines.append(f"{row['likeness']:8.3f}  {ssim}  {rmse}  {name}")
    return "\n".join(lines)
