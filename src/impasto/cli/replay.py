from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from impasto.cli._options import flag
from impasto.errors import InputError


def command(
    folder: Annotated[Path, Argument(metavar="EPISODE", help="An episode's folder.")],
    out: Annotated[Path, Option("-o", "--out", metavar="FILE", help="A .png or a .gif.")],
    step: Annotated[int | None, flag("--step", "N", "For a PNG, stop after this step.")] = None,
    size: Annotated[
        int | None, Option(min=16, metavar="PX", help="Shrink a GIF to this long side.")
    ] = None,
) -> None:
    """Draw an episode again, as a PNG or an animated GIF."""
    from impasto.core.episode import Episode, episode_folders
    from impasto.files import write_atomically
    from impasto.imaging.png import encode_png
    from impasto.report.animation import animated_gif, picture_after

    kind = out.suffix.lower()
    if kind not in (".png", ".gif"):
        raise InputError(f"{out} must end in .png or .gif.")
    found = episode_folders(folder)
    if len(found) > 1:
        raise InputError(f"{folder} holds {len(found)} episodes; name one, such as {found[0]}.")
    episode = Episode(found[0] if found else folder)
    is_gif = kind == ".gif"
    content = animated_gif(episode, size) if is_gif else encode_png(picture_after(episode, step))
    write_atomically(out, content)
    print(out)
