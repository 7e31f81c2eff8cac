from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from impasto.errors import EngineError, InputError


def command(
    program: Annotated[
        Path, Argument(metavar="FILE", help="A canvas program (.js) or an SVG document (.svg).")
    ],
    out: Annotated[Path, Option("-o", "--out", metavar="OUT.png", help="Where the picture goes.")],
    size: Annotated[str, Option(metavar="WxH", help="The canvas; PX makes it square.")] = "1024",
) -> None:
    """Paint a canvas program or an SVG document to a PNG, offline and in a sandbox."""
    from impasto.core.source_medium import medium_of_source
    from impasto.core.source_render import Message
    from impasto.files import read_text, write_atomically
    from impasto.imaging.png import encode_png
    from impasto.imaging.read import canvas_size, parse_size

    if out.suffix.lower() != ".png":
        raise InputError(f"{out} must end in .png.")
    if out.is_dir():
        raise InputError(f"{out} is a folder, not a file.")
    medium = medium_of_source(program)
    source = medium.clean(read_text(program))
    try:
        result = medium.check(source, canvas_size(parse_size(size)), None).render
    except EngineError as error:
        echo(f"impasto: {error}", err=True)
        raise Exit(1) from None

    notes = [
        *(("console", message) for message in result.console),
        *(("warning", message) for message in result.warnings),
        *((f"violates {v.invariant}", Message(v.message, v.line)) for v in result.violations),
    ]
    for kind, message in notes:
        echo(f"{kind}: {message}", err=True)
    if result.violations or result.pixels is None:
        raise Exit(1)
    write_atomically(out, encode_png(result.pixels))
    echo(out)
