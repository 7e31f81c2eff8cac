"""An episode's spec: all that shapes its drawing, as stored in spec.json."""

import hashlib
from datetime import UTC, datetime
from functools import cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from impasto.core import format_1
from impasto.core.action import Tool, as_tool
from impasto.core.answer_key import AnswerKey
from impasto.core.briefing import actions_for, briefing_for, wording_digest
from impasto.core.events import Server
from impasto.core.medium import find_medium
from impasto.core.redaction import without_secrets
from impasto.core.task import Task
from impasto.core.task_file import TaskFile
from impasto.files import MAX_STORED_BYTES, digest_of, read_bytes, slug
from impasto.imaging import Size
from impasto.imaging.picture import Picture, white_page
from impasto.imaging.read import read_image

FORMAT = 2

PROMPTS, IMPORTS = "prompts", "imports"
"""Settings that hold a digest: of Impasto's prompts for the agent, and of its own modules."""
TARGET = "target"
"""A coding CLI's setting: "sealed" or "file". The first release stored none, and gave the file."""


class Identity(BaseModel, frozen=True):
    """Who drew. Episodes are pooled only when all of this is equal."""

    name: str
    model: str | None = None
    harness: str = "impasto"
    settings: dict[str, Any] = {}
    """Whatever else shapes the drawing: policy, effort, a digest of prompts or of a script."""


class StoredFile(BaseModel, frozen=True):
    """One of a task's files, which the episode's folder holds under its name."""

    digest: str
    shown: bool
    sha256: str | None = None
    """Of the content as it is stored."""


class Spec(BaseModel, frozen=True):
    format: int = FORMAT
    id: str
    agent: Identity
    server: Server | None = None
    repeat: int
    task: str
    title: str
    suite: str | None
    headline: str | None = None
    medium: str
    medium_version: int | str
    size: Size
    max_actions: int
    options: dict[str, Any]
    brief: str
    prompt: str
    """The part of the brief that the user wrote."""
    instructions: str
    instructions_file: str | None = None
    """The name of the user's file that changed the instructions."""
    tools: list[Tool] | None
    """None in format 1."""
    harness_version: str
    """Changes with Impasto's wording for this medium and kind of agent, whatever the task."""
    prompt_hash: str
    """Of the wording that this episode was given."""
    impasto_version: str
    created: datetime | None = None
    pictures: dict[str, str]
    """The digest of the target, start and mask, where the task has them."""
    pixel_digests: dict[str, str] = {}
    """Of the same pictures as they are stored, which is at the canvas's size. Empty in format 1."""
    files: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], StoredFile] = {}
    key_hash: str
    target_shown: bool
    labels: dict[str, Any]
    provenance: dict[str, Any]

    @classmethod
    def of(cls, task: Task, agent: Identity, repeat: int = 1, instructions: str = "") -> "Spec":
        """`instructions` are the user's, as `briefing_for` takes them."""
        if instructions:
            settings = agent.settings | {"instructions": digest_of(instructions)[:12]}
            agent = agent.model_copy(update={"settings": settings})
        briefing, prompts = briefing_for(task, instructions), agent.settings.get(PROMPTS)
        return cls(
            id="",
            agent=agent,
            repeat=repeat,
            task=task.id,
            title=task.title or task.id,
            suite=task.suite,
            headline=task.headline,
            medium=task.medium,
            medium_version=find_medium(task.medium).version,
            size=task.size,
            max_actions=task.budget,
            options=task.settings.model_dump(mode="json"),
            brief=task.brief,
            prompt=task.users_wording,
            instructions=briefing,
            tools=[as_tool(action) for action in actions_for(task).values()],
            harness_version=_harness_version(task.medium, prompts),
            prompt_hash=digest_of([wording_digest(task, briefing), prompts])[:12],
            impasto_version=_impasto_version(),
            created=datetime.now(UTC).replace(microsecond=0),
            pictures={role: picture.digest for role, picture in task.pictures().items()},
            files={n: StoredFile(digest=f.digest, shown=f.shown) for n, f in task.files.items()},
            key_hash=task.key.digest,
            target_shown=task.target_shown,
            labels=dict(task.labels),
            provenance=dict(task.provenance),
        ).repeated(repeat)

    def repeated(self, repeat: int) -> "Spec":
        """The spec of another repeat."""
        harness = self.medium_version, self.harness_version, self.prompt_hash
        facts = [self._work(), self.options, self.agent.settings.get(IMPORTS), harness, repeat]
        return self.model_copy(update={"repeat": repeat, "id": digest_of(facts)[:16]})

    def with_stored_digests(self, task: Task) -> "Spec":
        """Apart from `of`, since planning a run decodes no picture."""
        stored = {role: Picture.from_pixels(each.pixels) for role, each in task.pictures().items()}
        digests = {role: picture.digest for role, picture in stored.items()}
        files = {
            name: StoredFile(
                digest=file.digest,
                shown=file.shown,
                sha256=hashlib.sha256(file.content).hexdigest(),
            )
            for name, file in task.files.items()
        }
        return self.model_copy(update={"pixel_digests": digests, "files": files})

    def matches(self, stored: "Spec") -> bool:
        """Whether a stored episode was set the same work, in whatever words of Impasto's."""
        unrecorded = {TARGET} - stored.agent.settings.keys()
        if self.repeat != stored.repeat or self._work(*unrecorded) != stored._work():
            return False
        # An option that is newer than the stored episode counts as having had its default.
        defaults = find_medium(self.medium).options.model_construct().model_dump(mode="json")
        unknown = {name: self.options.get(name) for name in format_1.UNKNOWN_OPTIONS}
        options = defaults | {name: unknown[name] for name in unknown.keys() & defaults}
        imports = stored.agent.settings.get(IMPORTS)
        same_imports = imports is None or imports == self.agent.settings.get(IMPORTS)
        return same_imports and self.options == options | stored.options

    def has_harness_of(self, other: "Spec") -> bool:
        versions = ("medium_version", "harness_version", "prompt_hash")
        return all(getattr(self, name) == getattr(other, name) for name in versions)

    @property
    def folder_prefix(self) -> str:
        """How the folder of any episode that matches this one starts."""
        return f"{slug(self.task)}_{slug(self.medium, 16)}_{slug(self.agent.name)}"

    def folder_in(self, out: Path) -> Path:
        """Where a run keeps this episode."""
        return out / "episodes" / f"{self.folder_prefix}_{self.id}"

    def task_in(self, folder: Path, key: AnswerKey) -> Task:
        """The task again, with the pictures and files that the episode's folder holds."""
        pictures: dict[str, Any] = {
            role: Picture(digest, self.size, partial(read_image, folder / f"{role}.png"))
            for role, digest in self.pictures.items()
        }
        same = "title suite medium size max_actions options brief target_shown labels provenance"
        fields = {name: getattr(self, name) for name in [*same.split(), "headline"]}
        fields["files"] = {
            name: TaskFile(f.digest, partial(read_bytes, folder / name, MAX_STORED_BYTES), f.shown)
            for name, f in self.files.items()
        }
        built_in = tuple(self.brief.split(self.prompt)) if self.prompt else (self.brief,)
        return Task(id=self.task, key=key, built_in_wording=built_in, **fields, **pictures)

    def _work(self, *ignored: str) -> list[Any]:
        ignored += (PROMPTS, IMPORTS)
        settings = {k: v for k, v in self.agent.settings.items() if k not in ignored}
        agent = self.agent.name, self.agent.model, self.agent.harness, without_secrets(settings)
        task = self.task, self.prompt, self.pictures, self.key_hash, self.target_shown
        files = sorted((name, file.digest) for name, file in self.files.items())
        return [*agent, *task, self.medium, self.size, self.max_actions, *files]


@cache
def _harness_version(medium: str, prompts: str | None) -> str:
    target = Picture.from_pixels(white_page((64, 64)))
    example = Task(id="example", medium=medium, size=target.size, target=target)
    return digest_of([wording_digest(example, briefing_for(example)), prompts])[:6]


@cache
def _impasto_version() -> str:
    return version("impasto")
