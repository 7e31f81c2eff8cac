"""What a medium provides so that its source can be probed: a renderer and candidate edits."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from impasto.core.medium import Medium
from impasto.imaging import Pixels, Size

if TYPE_CHECKING:
    from impasto.editability.edit import Edit
    from impasto.editability.elements import Mask, PictureElement
    from impasto.editability.marks import PaintedMarks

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

    marks: "Mask"
    """For each mark of the whole picture, whether this piece paints it."""
    places: int = 1
    """How many separate statements paint the element."""
    wholeness: float = 1
    """1 for up to `MOST_PLACES` statements, and otherwise the share of them in this piece."""

    @abstractmethod
    def removal(self) -> "Edit": ...

    @abstractmethod
    def moves(self, shift: int) -> Iterable["Edit"]:
        """Changes to stated coordinates that move it `shift` pixels right, the likeliest first."""

    @abstractmethod
    def recolourings(self) -> Iterable["Edit"]:
        """Changes to stated colours, the likeliest first."""

    def translation(self, shift: float) -> "Edit | None":
        """Wrap the piece in a translation by `shift` of its own units, if that is possible."""
        return None

    def tinting(self) -> "Edit | None":
        """Wrap the piece in a colour filter, if that is possible."""
        return None


class EditableSource(ABC):
    """One source, rendered at one size. Its methods are called from several threads."""

    text: str
    """The source as it was rendered. The offsets of every edit refer to this text."""
    marks: "PaintedMarks"
    renders: int = 1
    """How many renders it took to open the source: at most three."""
    has_generator: bool = False
    """Whether it holds a generator of random numbers."""

    @abstractmethod
    def render(self, text: str) -> "PaintedMarks":
        """Render an edited copy, or raise `InvalidSourceError`."""

    @abstractmethod
    def sources_of(self, element: "PictureElement") -> Sequence[ElementSource]:
        """The pieces that may paint an element, the likeliest first."""


class EditableMedium(Medium):
    """A medium whose episodes get an `editability` score. It must also declare its `source`."""

    @abstractmethod
    def open_source(self, text: str, size: Size) -> EditableSource:
        """Render a source so that it can be probed, or raise `InvalidSourceError`."""
