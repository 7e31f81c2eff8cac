"""A work: its reference, the facts about it, and its museum's record of it."""

import re
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from impasto.errors import InputError, suggest
from impasto.files import digest_of, slug
from impasto.suites.museums import MUSEUM_NAMES

_NUMBER = r"[1-9][0-9]{0,11}", "a number"
_ID_FORMS = {
    "cleveland": (r"[0-9][0-9a-z.]{0,30}", "a number or an accession number"),
    "commons": (r"[^|#<>\[\]{}/]{1,240}\.\w{3,4}", "a file name"),
}


class UnavailableError(Exception):
    """A work cannot be had. The message is a clause that says why."""


def one_line(value: Any) -> str:
    """Others' text, made fit for a terminal or a page."""
    words = " ".join(str("" if value is None else value).split())
    return "".join(filter(str.isprintable, words))[:500]


Line = Annotated[str, BeforeValidator(one_line)]
Address = Annotated[str, Field(pattern=r"^https?://[^\x00-\x1f]+$", max_length=4000)]


class Work(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    museum: Line
    object_id: Line
    title: Line = ""
    artist: Line = ""
    date: Line = ""
    medium: Line = ""
    """In the museum's words, such as `Oil on canvas`."""
    owner: Line = ""
    """Who holds the work, where that is not who supplies its image."""
    name: Annotated[str, Field(pattern=r"^[a-z0-9-]{1,60}$")] | None = None
    """The id of its task, if not `id`."""
    labels: dict[Line, Line] = {}

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_reference(self.museum, self.object_id)
        return self

    @classmethod
    def from_reference(cls, reference: str) -> Self:
        museum, _, object_id = one_line(reference).partition(":")
        museum, object_id = museum.lower(), object_id.strip()
        if museum == "commons":
            object_id = re.sub(r"(?i)^file:", "", object_id).replace("_", " ")
        _check_reference(museum, object_id)
        return cls(museum=museum, object_id=object_id)

    @property
    def reference(self) -> str:
        return f"{self.museum}:{self.object_id}"

    @property
    def id(self) -> str:
        """Unique to the work, and safe as a file name."""
        if re.fullmatch(r"[0-9]+", self.object_id):
            return f"{self.museum}-{self.object_id}"
        return f"{self.museum}-{slug(self.object_id)}-{digest_of(self.object_id)[:8]}"

    @property
    def credit(self) -> str:
        facts = ", ".join(filter(None, [self.title or self.reference, self.artist, self.date]))
        holder = ", via ".join(filter(None, [self.owner, MUSEUM_NAMES[self.museum]]))
        return f"{facts.removesuffix('.')}. {holder}"

    def __str__(self) -> str:
        return f"{self.reference} ({self.title})" if self.title else self.reference


class MuseumRecord(BaseModel, frozen=True):
    """What a museum says today of a work that it offers as public domain."""

    work: Work
    url: Address
    image_url: Address
    rights: Line
    """The fields of the record that show the work to be open."""
    credit_line: Line = ""
    is_painting: bool


def _check_reference(museum: str, object_id: str) -> None:
    if museum not in MUSEUM_NAMES:
        raise InputError(f"There is no museum called {museum!r}; {suggest(museum, MUSEUM_NAMES)}")
    pattern, form = _ID_FORMS.get(museum, _NUMBER)
    if not re.fullmatch(pattern, object_id):
        raise InputError(f"'{museum}:{object_id}' names no work: the id must be {form}.")
