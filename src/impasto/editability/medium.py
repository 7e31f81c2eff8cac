"""What a medium provides so that its source can be probed: a renderer and candidate edits."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from impasto.core.medium import Medium
from impasto.imaging import Pixels, Size

if TYPE_CHECKING:
    from impasto.editability.edit import Edit
    from impasto.editability.elements import Box, Mask, PictureElement

MOST_PLACES = 4
"""An element that more statements paint cannot be changed as a whole by one small edit."""


class InvalidSourceError(Exception):
    """The source does not render, or breaks the medium's rules. The message says why."""

    def __init__(self, message: str, pixels: Pixels | None = None) -> None:
        super().__init__(message)
        self.pixels = pixels
        """What was painted before it failed, if anything."""


class ElementSource(ABC):
    """The piece of a source that may paint one element, and the edits that can be made to it."""

    footprint: "Mask"
    """Where this piece's paint shows in the picture, on the grid of `elements.on_grid`."""
    extent: "Box | None" = None
    """Round all of its paint, including what is hidden. A move may bring that into sight."""
    places: int = 1
    """How many separate statements paint the element."""
    wholeness: float = 1
    """1 for up to `MOST_PLACES` statements, and otherwise the share of them in this piece."""

    is_guess: bool = False
    """Whether it only seems to describe the element. Its removal must then confirm that."""

    @abstractmethod
    def removal(self) -> "Edit": ...

    def moves(self, shift: int) -> Iterable["Edit"]:
        """Changes to stated coordinates that move it `shift` pixels right, the likeliest first."""
        return ()

    def translation(self, shift: int) -> "Edit | None":
        """Wrap the piece in a translation of `shift` pixels to the right, if that is possible."""
        return None

    def recolourings(self) -> Iterable["Edit"]:
        """Changes to stated colours, the likeliest first."""
        return ()

    def tinting(self) -> "Edit | None":
        """Wrap the piece in a colour filter, if that is possible."""
        return None

    def uses_shared_generator(self) -> bool:
        """Whether it takes random numbers from a stream that other pieces can use too."""
        return False


class EditableSource(ABC):
    """One source that renders. `render` is called from several threads at once."""

    text: str
    """The source as it was rendered. The offsets of every edit refer to this text."""
    picture: Pixels
    renders: int = 1
    """How many renders it has made to open the source and to find its pieces: at most four."""

    @abstractmethod
    def render(self, text: str, size: Size) -> Pixels:
        """Render an edited copy, or raise `InvalidSourceError`."""

    @abstractmethod
    def sources_of(
        self, elements: Sequence["PictureElement"], picture: Pixels
    ) -> Sequence[Sequence[ElementSource]]:
        """For each element, the pieces that may paint it, in order of `PictureElement.fit`.

        `picture` is the source's render at the size at which it is probed.
        """


class EditableMedium(Medium):
    """A medium whose episodes get an `editability` score. It must also declare its `source`."""

    @abstractmethod
    def open_source(self, text: str, size: Size) -> EditableSource:
        """Render a source so that it can be probed, or raise `InvalidSourceError`."""
