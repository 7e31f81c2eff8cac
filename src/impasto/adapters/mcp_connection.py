"""Which episode one connection of an MCP client draws on.

Two clients can have the same name and settings. What tells them apart is a code that the first
reply gives, which only that conversation holds.
"""

import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any

from impasto.adapters.session import Session
from impasto.core.action import Action, RefusalError, Tool, as_tool
from impasto.core.call_arguments import decode
from impasto.core.easel import Easel, Reply
from impasto.core.episode import Episode
from impasto.core.events import FINAL, Remark
from impasto.core.spec import Identity, Spec
from impasto.core.stored import StoredEpisodes
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.files import digest_of
from impasto.templates import fill

_CLIENT = "client"
"""The topic of a remark that holds the digest of a code."""


class ResumeEpisode(Action):
    """Go back to a drawing that you began earlier in this conversation, before a disconnection.

    Do not call this if you were given no code.
    """

    tool = "resume_episode"
    cost = 0

    code: str
    """The code that you were given when you began."""


class McpConnection:
    """Clients start their servers whether or not they use them, so the episode opens late."""

    def __init__(self, task: Task, agent: Identity, out: Path, *, resume: bool) -> None:
        """With `resume`, the user vouches that an unfinished episode is this client's."""
        self._task, self._agent, self._out, self._resume = task, agent, out, resume
        self._session: Session | None = None
        blank = Easel(task)
        self.instructions, self._tools = blank.instructions, blank.tools

    def tools(self) -> list[Tool]:
        return [*self._tools, as_tool(ResumeEpisode)] if self._unfinished() else self._tools

    def call(self, tool: str, args: Any) -> Reply:
        try:
            if tool == ResumeEpisode.tool:
                return self._go_back(ResumeEpisode.parse(decode(args)).code.strip())
            if self._session:
                return self._session.call(tool, args)
            self._session = Session.begin(self._task, self._agent, self._out, resume=self._resume)
        except (InputError, RefusalError) as error:
            return Reply(str(error), error=str(error))
        code = secrets.token_hex(8)
        self._session.easel.record(Remark(topic=_CLIENT, data=digest_of(code)))
        brief = _brief(self._session.easel, code)
        reply = self._session.call(tool, args)
        return Reply(f"{reply.text}\n\n{brief}", reply.error, reply.images)

    def close(self) -> None:
        if self._session:
            self._session.close()

    def _go_back(self, code: str) -> Reply:
        own = next((each for each in self._unfinished() if _has_code(each, code)), None)
        if own is None:
            raise RefusalError("No unfinished drawing of this task has that code.")
        if not self._session or self._session.folder != own.folder:
            session = Session.reopen(own.folder, self._task)
            self.close()
            self._session = session
        easel = self._session.easel
        views = easel.opening_views(blank_canvas=True)
        return Reply(_brief(easel, code), images=[*map(easel.view, views)])

    def _unfinished(self) -> list[Episode]:
        repeats = StoredEpisodes(self._out).repeats_of(Spec.of(self._task, self._agent))
        unfinished = []
        for episode in repeats:
            with suppress(InputError):
                if episode.recorded.status not in FINAL:
                    unfinished.append(episode)
        return unfinished


def _has_code(episode: Episode, code: str) -> bool:
    remarks = (event for event in episode.events() if isinstance(event, Remark))
    return (_CLIENT, digest_of(code)) in ((remark.topic, remark.data) for remark in remarks)


def _brief(easel: Easel, code: str) -> str:
    """Some clients never show their model a server's instructions."""
    return fill(__package__, "mcp_brief.md", easel=easel, code=code)
