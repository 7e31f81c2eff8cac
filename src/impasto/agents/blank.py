"""`blank` draws nothing: the floor that every score is read against."""

from impasto.core.agent import Agent, AgentFactory
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.task import Task


async def draw_nothing(easel: Easel) -> None:
    easel.call("stop")


class Blank(AgentFactory):
    local = True

    def agent(self, task: Task, caps: Caps) -> Agent:
        return draw_nothing


AGENT = Blank
