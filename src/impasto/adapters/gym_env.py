"""The easel as Gymnasium environments."""

import json
import string
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from io import BytesIO
from pathlib import Path
from typing import Any, Literal

import gymnasium
import numpy as np
from gymnasium import spaces
from PIL import Image

from impasto.adapters.session import Session
from impasto.core.action import Call
from impasto.core.spec import Identity
from impasto.core.task import Task
from impasto.errors import InputError
from impasto.imaging.picture import white_page
from impasto.imaging.read import canvas_size
from impasto.suites.training import SUITE

MAX_CALL_CHARACTERS = 65_536

Observation = dict[str, Any]
Info = dict[str, Any]


class ToolCalls(gymnasium.Env[Observation, Any]):
    """An action is a call as JSON text: `{"tool": ..., "args": {...}}`."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012

    def __init__(
        self,
        medium: str = "ink",
        *,
        size: int = 256,
        reward: Literal["dense", "final"] = "dense",
        targets: Sequence[str | Path] = (),
        max_actions: int | None = None,
        out: str | Path | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if reward not in ("dense", "final"):
            raise InputError(f"The reward must be 'dense' or 'final', not {reward!r}.")
        self.render_mode = render_mode
        self._medium, self._size, self._dense = medium, canvas_size(size), reward == "dense"
        self._max_actions, self._options = max_actions, options
        paths = [targets] if isinstance(targets, str | Path) else targets
        self._tasks = [Task.from_image(path, medium, size=self._size, **options) for path in paths]
        self._out = None if out is None else Path(out)
        self._session: Session | None = None
        self._rewarded = 0.0
        picture = spaces.Box(0, 255, (self._size[1], self._size[0], 3), np.uint8)
        share = spaces.Box(0, 1, (1,), np.float32)
        self.observation_space = spaces.Dict(target=picture, canvas=picture, budget_left=share)
        # Gymnasium's default characters leave out JSON's punctuation.
        self.action_space = spaces.Text(MAX_CALL_CHARACTERS, charset=string.printable)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        super().reset(seed=seed)
        self.close()
        task = self._next_task()
        budget = self._max_actions or task.max_actions
        task = replace(task, max_actions=budget, options={**task.options, **self._options})
        agent = Identity(name="gymnasium", harness="gymnasium")
        self._session, self._rewarded = Session.begin(task, agent, self._out), 0.0
        easel = self._session.easel
        tools = json.dumps([asdict(tool) for tool in easel.tools])
        return self._observe(), {
            "task": task.id,
            "instructions": easel.instructions,
            "tools": tools,
        }

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        """Dense rewards add up to the final likeness, which is all that a final reward is."""
        session = self._started()
        easel, steps = session.easel, len(session.easel.steps)
        replies = [session.call(*call) for call in self._calls(action)]
        text = "\n".join(reply.text for reply in replies)
        info: Info = {"text": text, "refused": any(reply.error for reply in replies)}
        info["images"] = tuple(
            np.array(Image.open(BytesIO(png)).convert("RGB"))
            for reply in replies
            for png in reply.images
        )
        reward = 0.0
        if easel.done or (self._dense and any(step.changed for step in easel.steps[steps:])):
            info["likeness"] = likeness = session.likeness() or 0.0
            reward, self._rewarded = likeness - self._rewarded, likeness
        return self._observe(), reward, easel.done, False, info

    def render(self) -> Any:
        return self._started().easel.pixels().copy() if self.render_mode else None

    def close(self) -> None:
        if self._session:
            self._session.close()

    def _next_task(self) -> Task:
        if self._tasks:
            return self._tasks[self.np_random.integers(len(self._tasks))]
        seed, index = (int(number) for number in self.np_random.integers(2**31, size=2))
        return SUITE.training_task(seed, index, self._medium, self._size)

    def _calls(self, action: Any) -> list[Call]:
        """What is not a call goes to the easel as an unknown tool, to be refused and counted."""
        if isinstance(action, Mapping) and "tool" in action:
            return [Call(action["tool"], action.get("args"))]
        text = action if isinstance(action, str) else ""
        return self._started().easel.calls_in(text) or [Call('(not {"tool": ..., "args": ...})')]

    def _started(self) -> Session:
        if self._session is None:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return self._session

    def _observe(self) -> Observation:
        easel = self._started().easel
        task = easel.task
        target = easel.view_pixels("target") if task.target else white_page(task.size)
        return {
            "target": np.array(target),
            "canvas": np.array(easel.view_pixels("canvas")),
            "budget_left": np.array([easel.actions_left / task.budget], np.float32),
        }


class Curves(ToolCalls):
    """An action is one ink curve, as twelve numbers from -1 to 1: four points, width and colour."""

    def __init__(self, **settings: Any) -> None:
        super().__init__("ink", **{"ban_white": False, **settings})
        self.action_space = spaces.Box(-1, 1, (12,), np.float32)

    def _calls(self, action: Any) -> list[Call]:
        shares = (np.clip(np.asarray(action, float), -1, 1) + 1) / 2
        points = (shares[:8] * np.tile(self._size, 4)).round(2).tolist()
        names = ("x1", "y1", "cx1", "cy1", "cx2", "cy2", "x2", "y2")
        style = {"width": round(0.5 + 9.5 * shares[8], 2), "color": (shares[9:] * 255).tolist()}
        return [Call("draw_curve", dict(zip(names, points, strict=True)) | style)]
