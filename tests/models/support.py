import asyncio

import numpy as np

from impasto.agents.model import ModelAgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.task import Task
from impasto.imaging.picture import Picture
from impasto.models import retries
from impasto.models.client import Client
from impasto.models.messages import Prompt, UserMessage
from impasto.models.providers import PROVIDERS
from tests.servers import KEYS

LOCAL = "openai-chat:local"
HELLO = Prompt("Be brief.", [UserMessage(["Hello."])])


def isolate(monkeypatch):
    """Test keys in place of the developer's own, and no real waiting between tries."""
    for provider in PROVIDERS.values():
        for variable in (*provider.key_variables, provider.url_variable or "UNUSED"):
            monkeypatch.delenv(variable, raising=False)
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.001)


def with_client(name, url, work, **settings):
    async def run():
        client = Client(AgentSpec(name=name, base_url=url, **settings))
        try:
            return await work(client)
        finally:
            await client.close()

    return asyncio.run(run())


def ask(name, server, prompt=HELLO, caps=None, **settings):
    return with_client(name, server.url, lambda client: client.ask(prompt, caps), **settings)


def noise(size=(64, 48)):
    pixels = np.random.default_rng(0).integers(0, 256, (size[1], size[0], 3), np.uint8)
    return Picture.from_pixels(pixels)


def a_task(medium="ink", size=(64, 48), **fields):
    return Task(**{"id": "noise", "medium": medium, "size": size, "target": noise(size)} | fields)


def draw(name, server, task, folder, caps=None, **settings):
    """Run or resume an episode. Returns its easel and its journal."""
    factory = ModelAgentFactory(AgentSpec(name=name, base_url=server.url, **settings))

    async def run(easel):
        try:
            await factory.agent(task, caps or Caps())(easel)
        finally:
            await factory.close()

    with Easel(task, folder, agent=factory.identity(task)) as easel:
        asyncio.run(run(easel))
        return easel, list(easel.events())
