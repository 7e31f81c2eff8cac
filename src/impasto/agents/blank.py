"""`blank` draws nothing: the floor that every score is read against."""

from impasto.core.agent import Agent, Entrant
from impasto.core.easel import Easel
from impasto.core.task import Task
from impasto.core.wallet import Wallet


async def draw_nothing(easel: Easel) -> None:
    easel.call("stop")


class Blank(Entrant):
    local = True

    def agent(self, task: Task, wallet: Wallet) -> Agent:
        return draw_nothing


AGENT = Blank
