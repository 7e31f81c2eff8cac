"""`impasto check`: test programs or SVG documents against their invariants."""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer


def command(
    programs: Annotated[
        list[Path], typer.Argument(help="Canvas programs (.js) or SVG documents (.svg).")
    ],
    target: Annotated[Path, typer.Option(help="The picture that they paint.")],
    size: Annotated[
        str | None, typer.Option(help="The canvas, as WxH or its long side.  [default: 1024]")
    ] = None,
    evidence: Annotated[
        Path | None,
        typer.Option(help="The folder for pictures of snapshots.  [default: Impasto's cache]"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Test canvas programs or SVG documents against the rules of their medium."""
    from impasto.core.source_medium import medium_of_source
    from impasto.errors import EngineError
    from impasto.files import cache_folder, read_text, slug, write_atomically
    from impasto.imaging.picture import Picture
    from impasto.imaging.read import parse_size

    picture = Picture.from_file(target, None if size is None else parse_size(size))
    _ = picture.pixels  # A damaged target is bad input, whatever the programs do.
    sources = [read_text(path) for path in programs]
    rows = []
    for path, source in zip(programs, sources, strict=True):
        medium = medium_of_source(path)
        check, shown = medium.check(medium.clean(source), picture.size, picture), None
        try:
            violations, error = check.violations, None
        except EngineError as fault:
            violations, error = [], str(fault)
            typer.echo(f"impasto: {path} could not be checked: {error}", err=True)
        if violations and check.evidence:
            # The name comes from the content, so no other file is ever replaced.
            name = f"{slug(path.stem)}-{hashlib.sha256(check.evidence).hexdigest()[:12]}.png"
            shown = (evidence or cache_folder() / "snapshots") / name
            write_atomically(shown, check.evidence)
        passed = not violations and error is None
        rows.append(
            {
                "program": str(path),
                "passed": passed,
                "violations": [asdict(violation) for violation in violations],
                "evidence": shown and str(shown),
                "error": error,
            }
        )
        if not as_json and error is None:
            typer.echo(f"{'passed' if passed else 'FAILED'}  {path}")
            for violation in violations:
                typer.echo(f"        {violation}")
            if shown:
                typer.echo(f"        The snapshot is shown beside the target in {shown}")
    if as_json:
        typer.echo(json.dumps(rows, indent=1))
    if not all(row["passed"] for row in rows):
        raise typer.Exit(1)
