"""Three model-written paintings."""

from pathlib import Path
from typing import NamedTuple

from impasto.imaging import Size


class Example(NamedTuple):
    name: str
    title: str
    size: Size
    path: Path


def example_programs() -> list[Example]:
    return [
        Example(name, title, size, Path(__file__).with_name(f"{name}.js"))
        for name, title, size in [
            ("great-wave", "Under the Wave off Kanagawa, after Hokusai", (1024, 706)),
            ("mona-lisa", "Mona Lisa, after Leonardo", (688, 1024)),
            ("starry-night", "The Starry Night, after Van Gogh", (1024, 811)),
        ]
    ]
