"""A task: frozen data that says what to draw."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from impasto.core.answer_key import AnswerKey
from impasto.core.options import Options, medium_defaults, parsed_options
from impasto.core.task_file import TaskFile
from impasto.errors import InputError
from impasto.files import digest_of, slug
from impasto.imaging import Size
from impasto.imaging.picture import Picture
from impasto.imaging.read import canvas_size, parse_size
from impasto.imaging.sources import ImageSource, path_or_bytes

COPY_BRIEF = "Reproduce the target picture as faithfully as you can."
PROMPT_BRIEF = "Draw this:"
MAX_PROMPT_CHARACTERS = 20_000
PICTURE_ROLES = ("target", "start", "mask")


@dataclass(frozen=True, kw_only=True)
class Task:
    """What to draw, in which medium and with what budget. Use `from_image` or `from_prompt`."""

    id: str
    """Names the subject, and is the same in every medium."""
    medium: str
    """The medium's name, such as `ink`."""
    size: Size
    """The canvas's width and height, in pixels."""
    brief: str = COPY_BRIEF
    """The sentences that tell the agent what to draw."""
    built_in_wording: tuple[str, ...] = (COPY_BRIEF,)
    """The parts of the brief that Impasto wrote. Rewording them does not make another task."""
    target: Picture | None = None
    """The picture to reproduce. A task that has only a prompt has none."""
    target_shown: bool = True
    start: Picture | None = None
    """What the canvas holds at first, if not white."""
    mask: Picture | None = None
    """White where `start` lacks something."""
    files: Mapping[str, TaskFile] = field(default_factory=dict)
    """By name: what the medium needs besides the pictures."""
    max_actions: int | None = None
    """None takes the medium's default."""
    options: Mapping[str, Any] = field(default_factory=dict)
    title: str = ""
    suite: str | None = None
    """The suite's name and version, such as `figures-v1`."""
    headline: str | None = None
    """The score that its suite is ranked by."""
    labels: Mapping[str, Any] = field(default_factory=dict)
    """What results can be grouped by: family, tier, genre and so on."""
    provenance: Mapping[str, Any] = field(default_factory=dict)
    """Where the target came from. Reports show `credit`, and link it to `url`."""
    key: AnswerKey = field(default_factory=AnswerKey, repr=False)

    def __post_init__(self) -> None:
        canvas_size(self.size)
        if self.max_actions is not None and self.max_actions < 1:
            raise InputError(f"The action budget must be at least 1, not {self.max_actions}.")
        for role, picture in self.pictures().items():
            if picture.size != self.size:
                raise InputError(f"The {role} of task {self.id!r} is not the size of its canvas.")

    @classmethod
    def from_image(
        cls,
        path: ImageSource,
        medium: str = "ink",
        *,
        max_actions: int | None = None,
        size: int | Size | str | None = None,
        **options: Any,
    ) -> "Task":
        """A task to reproduce a picture. `size` is the long side, or width and height.

        The picture is a path, the bytes of a file, a PIL image or an array. A medium whose
        targets are other files, such as meshes, takes a path.
        """
        wanted = parse_size(size) if isinstance(size, str) else size
        task = file_task(path_or_bytes(path), medium, wanted, options)
        return replace(task, max_actions=max_actions, options=options).checked()

    @classmethod
    def from_prompt(
        cls,
        prompt: str,
        medium: str = "ink",
        *,
        max_actions: int | None = None,
        size: int | Size | str | None = None,
        **options: Any,
    ) -> Self:
        """A task to draw from words. It has no target, and so no pixel scores."""
        prompt = unicodedata.normalize("NFC", prompt.strip().encode(errors="replace").decode())
        if not 0 < len(prompt) <= MAX_PROMPT_CHARACTERS:
            raise InputError(f"A prompt must have from 1 to {MAX_PROMPT_CHARACTERS:,} characters.")
        size = medium_defaults(medium).default_side if size is None else size
        return cls(
            id=f"{slug(prompt, 32)}-{digest_of(prompt)[:6]}",
            title=prompt,
            medium=medium,
            size=canvas_size(parse_size(size) if isinstance(size, str) else size),
            brief=f"{PROMPT_BRIEF} {prompt}",
            built_in_wording=(PROMPT_BRIEF,),
            max_actions=max_actions,
            options=options,
            provenance={"prompt": prompt},
        ).checked()

    @property
    def budget(self) -> int:
        """How many actions an episode may use."""
        return self.max_actions or medium_defaults(self.medium).default_budget

    @property
    def users_wording(self) -> str:
        brief = self.brief
        for wording in self.built_in_wording:
            brief = brief.replace(wording, "", 1)
        return brief.strip()

    @property
    def is_question(self) -> bool:
        """Whether it is answered rather than drawn."""
        return self.key.answer is not None

    @cached_property
    def settings(self) -> Options:
        """The options, validated by the medium and with its defaults."""
        return parsed_options(self.medium, self.options)

    def pictures(self) -> dict[str, Picture]:
        return {role: picture for role in PICTURE_ROLES if (picture := getattr(self, role))}

    def checked(self) -> Self:
        """Raise `InputError` now if the medium, an option or a picture would fail later."""
        _ = self.settings, [picture.pixels for picture in self.pictures().values()]
        return self

    def as_shown(self) -> Self:
        """The task without anything that an agent may not see."""
        target = self.target if self.target_shown else None
        files = {name: file for name, file in self.files.items() if file.shown}
        return replace(
            self, target=target, mask=None, files=files, key=AnswerKey(), labels={}, provenance={}
        )

    def _repr_png_(self) -> bytes | None:
        picture = self.target or self.start
        return picture.png if picture else None


def file_task(
    path: Path | bytes, medium: str, size: int | Size | None, options: Mapping[str, Any] = {}
) -> Task:
    """A task to reproduce a file, which is not decoded yet. Options may say how to read it."""
    fields = medium_defaults(medium).target_from(path, size, parsed_options(medium, options))
    name = path.stem if isinstance(path, Path) else "picture"
    return Task(
        id=f"{slug(name)}-{fields['target'].digest[:6]}",
        title=name.encode(errors="replace").decode(),
        medium=medium,
        **fields,
    )
