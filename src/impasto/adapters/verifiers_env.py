"""The easel as a task set and environment for the verifiers library.

The environment plays the user: the model writes its calls as JSON, and is answered with their
replies and its canvas. The easel stays in this process, out of the model's reach.
"""

import asyncio
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, filterfalse, pairwise
from pathlib import Path
from typing import Any

import verifiers.v1 as vf

from impasto.adapters import chat
from impasto.adapters.session import Session
from impasto.core.easel import Easel
from impasto.core.events import Turn
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.core.views import is_of_target, shows_canvas
from impasto.errors import describe
from impasto.suites.training import SUITE
from impasto.templates import fill


class DrawingConfig(vf.TasksetConfig):
    medium: str = "ink"
    size: int = 512
    seed: int = 0
    max_actions: int | None = None


class DrawingData(vf.TaskData):
    """All that is needed to make the task again, in whichever process runs it."""

    medium: str
    size: int
    seed: int
    index: int
    max_actions: int | None

    def task(self) -> Task:
        task = SUITE.training_task(self.seed, self.index, self.medium, self.size)
        return replace(task, max_actions=self.max_actions or task.max_actions)


class DrawingTask(vf.Task[DrawingData, vf.State, vf.TaskConfig]):
    pass


class DrawingTaskset(vf.Taskset[DrawingTask, DrawingConfig]):
    INFINITE = True

    def load(self) -> Iterator[DrawingTask]:
        settings = self.config.model_dump(include={"medium", "size", "seed", "max_actions"})
        for index in count():
            data = DrawingData(index=index, **settings)
            task = data.task()
            prompt = fill(__package__, "calls_in_text.md", easel=Easel(task), as_json=json.dumps)
            named = data.model_copy(update={"name": task.id, "system_prompt": prompt})
            yield DrawingTask(named, self.config.task)


class DrawingEnvConfig(vf.EnvConfig):
    painter: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime={"type": "subprocess"})
    out: Path | None = None
    """Where to record episodes, if anywhere."""


class DrawingEnv(vf.Env[DrawingEnvConfig]):
    async def run(self, task: DrawingTask, agents: Any) -> None:
        async with agents.painter.interaction(task) as interaction:
            model = agents.painter.config.model
            agent = Identity(name=model or "policy", model=model, harness="verifiers")
            session = await asyncio.to_thread(
                Session.begin, task.data.task(), agent, self.config.out
            )
            try:
                likenesses = await _converse(interaction, session)
            except Exception as error:
                session.easel.end("error", describe(error))
                raise
            finally:
                await asyncio.to_thread(session.close)
        if session.easel.done:
            interaction.trace.record_reward("likeness", likenesses[-1], 1.0)
            gains = [after - before for before, after in pairwise(likenesses)]
            interaction.trace.info["likeness_gains"] = gains


async def _converse(interaction: Any, session: Session) -> list[float]:
    """The likeness at the start, and after each of the model's turns."""
    easel, conversation, likenesses = session.easel, chat.Chat(session), [0.0]
    content = chat.opening(easel)

    def answer(text: str) -> chat.Content:
        before = len(easel.steps)
        replies = conversation.take(Turn(text=text))
        likenesses.append(session.likeness() or 0.0)
        said: chat.Content = []
        for reply in replies:
            said += [reply.text, *reply.images]
        taken = easel.steps[before:]
        if any(step.changed for step in taken) and not shows_canvas(taken[-1].shown):
            own = filterfalse(is_of_target, easel.opening_views())
            said += ["Your canvas:", *map(easel.view, own)]
        return said or [chat.NUDGE]

    while not easel.done:
        segment = await interaction.turn([{"role": "user", "content": [*map(_part, content)]}])
        if not segment.terminated:
            content = await asyncio.to_thread(answer, segment.last_reply)
        elif interaction.trace.errors:
            easel.end("error", f"The rollout failed: {interaction.trace.errors[-1].message}")
            break
        else:
            await asyncio.to_thread(easel.end, "finished", "It reached a limit of the rollout.")
            likenesses[-1] = session.likeness() or 0.0
    return likenesses


def _part(item: str | bytes) -> dict[str, Any]:
    if isinstance(item, str):
        return {"type": "text", "text": item}
    return {"type": "image_url", "image_url": {"url": chat.data_url(item)}}
