import asyncio
import tracemalloc

import pytest

from benchmarks.server import serving
from impasto.imaging.read import image_size
from impasto.models.messages import Prompt, UserMessage
from impasto.models.pictures import MAX_PICTURE_BYTES, sendable, size_seen
from tests.models.support import LOCAL, noise, with_client
from tests.servers import AGENTS


@pytest.mark.parametrize("name", [*AGENTS, "openai:unheard-of", "anthropic:claude-haiku-4-5"])
def test_current_models_see_the_default_canvas_whole(name):
    assert size_seen(*name.split(":"), (1024, 1024)) == (1024, 1024)


@pytest.mark.parametrize(
    ("name", "size", "seen"),
    [
        ("anthropic:claude-sonnet-4-5", (2048, 2048), (1092, 1092)),
        ("openrouter:anthropic/claude-sonnet-4.5", (2048, 2048), (1092, 1092)),
        ("anthropic:claude-sonnet-4-20250514", (3136, 200), (1568, 100)),
        ("anthropic:claude-opus-4-7", (2048, 2048), (1932, 1932)),
        ("openai:gpt-4o", (1024, 1024), (768, 768)),
        ("openai:gpt-5.1", (1024, 700), (1024, 700)),
        ("openai:gpt-5-mini", (2048, 2048), (1248, 1248)),
        ("openai:gpt-5.6-sol", (4096, 4096), (4096, 4096)),
        ("google:gemini-3.5-flash", (4096, 2048), (3072, 1536)),
    ],
)
def test_documented_limits(name, size, seen):
    assert size_seen(*name.split(":"), size) == seen


def test_only_a_heavy_picture_becomes_a_jpeg():
    light, heavy = noise((800, 800)).png, noise((1400, 1400)).png
    assert sendable(light) is light
    assert len(sendable(heavy)) <= MAX_PICTURE_BYTES < len(heavy)
    assert image_size(sendable(heavy)) == (1400, 1400)


@pytest.mark.slow
def test_a_request_is_not_kept_once_it_is_answered():
    prompt = Prompt("", [UserMessage([noise((800, 800)).png])])

    async def bytes_kept(client):
        await client.ask(prompt)
        tracemalloc.start()
        await asyncio.gather(*(client.ask(prompt) for _ in range(3)))
        kept = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return kept

    with serving() as url:
        assert with_client(LOCAL, url, bytes_kept) < 10**6
