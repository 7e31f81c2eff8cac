import asyncio
import os

import numpy as np

from impasto.agents.model import ModelAgentFactory
from impasto.core.agent_spec import AgentSpec
from impasto.core.caps import Caps
from impasto.core.easel import Easel
from impasto.core.spec import Spec
from impasto.core.task import Task
from impasto.imaging.picture import Picture
from impasto.models import retries
from impasto.models.client import Client
from impasto.models.messages import Prompt, UserMessage
from impasto.models.providers import PROVIDERS, Endpoint
from tests.servers import AGENTS, CLOUD_AGENTS, KEYS

LOCAL = "openai-chat:local"
HELLO = Prompt("Be brief.", [UserMessage(["Hello."])])

ROUTES = (*AGENTS, *CLOUD_AGENTS)
# Credentials are given, and the search for others is off, so no SDK asks a metadata server.
CLOUDS = {
    "AZURE_OPENAI_API_KEY": "azure-key-0123456789",
    "AWS_REGION": "us-east-1",
    "AWS_ACCESS_KEY_ID": "aws-id-0123456789",
    "AWS_SECRET_ACCESS_KEY": "aws-secret-0123456789",
    "AWS_SESSION_TOKEN": "aws-session-0123456789",
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "GOOGLE_CLOUD_PROJECT": "studio",
    "GOOGLE_APPLICATION_CREDENTIALS": os.devnull,
    "NO_GCE_CHECK": "true",
}


def isolate(monkeypatch):
    """Test keys in place of the developer's own, and no real waiting between tries."""
    for provider in PROVIDERS.values():
        for variable in (*provider.key_variables, provider.url_variable or "UNUSED"):
            monkeypatch.delenv(variable, raising=False)
    for variable, key in KEYS.items():
        monkeypatch.setenv(variable, key)
    for variable in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_CLOUD_"))]:
        monkeypatch.delenv(variable)
    for variable, value in CLOUDS.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setattr(retries, "FIRST_WAIT", 0.001)


def wire_of(name):
    return Endpoint.of(AgentSpec(name=name, base_url="http://host")).wire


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

    with Easel(task, folder, spec=Spec.of(task, factory.identity(task))) as easel:
        asyncio.run(run(easel))
        return easel, list(easel.events())
