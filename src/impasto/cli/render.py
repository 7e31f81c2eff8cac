from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from impasto.errors import InputError


def command(
    program: Annotated[Path, Argument(metavar="PROGRAM.js", help="A JavaScript canvas program.")],
    out: Annotated[Path, Option("-o", "--out", metavar="OUT.png", help="Where the picture goes.")],
    size: Annotated[str, Option(metavar="WxH", help="The canvas; PX makes it square.")] = "1024",
) -> None:
    """Paint a canvas program to a PNG, offline and in a sandbox."""
    from impasto.files import read_text, write_atomically
    from impasto.imaging.png import encode_png
    from impasto.imaging.read import canvas_size, parse_size
    from impasto.media.code.engine import EngineError, Message, clean_source, render

    if out.suffix.lower() != ".png":
        raise InputError(f"{out} must end in .png.")
    if out.is_dir():
        raise InputError(f"{out} is a folder, not a file.")
    try:
        result = render(clean_source(read_text(program)), canvas_size(parse_size(size)))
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
