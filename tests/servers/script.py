"""What a test scripts and what it gets to see, in no particular wire format."""

import base64
import hashlib
import io
import json
from dataclasses import dataclass, field

from PIL import Image


@dataclass(frozen=True)
class Usage:
    """`input` includes the cache's tokens and `output` the reasoning, whatever the wire does."""

    input: int = 1000
    output: int = 100
    cached: int = 0
    cache_write: int = 0
    reasoning: int = 0
    extra: dict = field(default_factory=dict)
    """More fields for the wire's usage object, such as a reported cost."""


@dataclass(frozen=True)
class Say:
    text: str = ""
    calls: tuple | list = ()
    """Pairs of a tool's name and its arguments. Text is sent as it is, where the wire can."""
    reasoning: str = ""
    usage: Usage | None = Usage()
    ending: str | None = None
    """`length` or `refusal`."""
    reason: str | None = None
    """A finish reason in the wire's own words, in place of the usual one."""
    items: tuple | list = ()
    """More output items or content blocks, in the wire's own form (Responses and Messages)."""
    delay: float = 0.0
    gap: float = 0.0
    """Seconds between the events of a stream."""


@dataclass(frozen=True)
class Fault:
    """An HTTP status, or else one of these.

    `drop`: no reply. `cut`: half a reply. `hang`: silence. `stall`: half a reply, then silence.
    `pings`: nothing but keep-alive comments. `late`: half a reply, then an error.
    `garbage`: `body`.
    """

    kind: int | str = 500
    message: str = "Something went wrong."
    retry_after: float | str | None = None
    code: str | None = None
    body: bytes = b"<html>Bad gateway</html>"
    """What `garbage` sends, with status 200."""


def calling(tool, /, **args):
    return Say(calls=[(tool, args)])


@dataclass
class Seen:
    """A request that passed the wire's checks."""

    wire: str
    path: str
    headers: dict
    body: dict
    size: int
    digest: str
    """Of the body: equal for a request that is sent again."""
    model: str = ""
    instructions: str = ""
    texts: list = field(default_factory=list)
    """What the user and the tools said, in order."""
    images: list = field(default_factory=list)
    tools: list = field(default_factory=list)
    turns: int = 0
    """How many replies of the model the history holds."""
    signatures: int = 0
    """How many pieces of signed reasoning came back intact."""
    answer: Say | Fault | None = None

    @property
    def text(self):
        return "\n".join(self.texts)

    def add_image(self, data, media_type):
        """Returns the image's width and height."""
        try:
            content = base64.b64decode(data.replace("-", "+").replace("_", "/"), validate=True)
            image = Image.open(io.BytesIO(content))
        except (ValueError, OSError):
            raise RejectedError("Could not process the image.") from None
        require(Image.MIME[image.format] == media_type, "The image is not of its media type.")
        self.images.append(content)
        return image.size

    def add_data_url(self, url):
        header, _, data = url.partition(";base64,")
        return self.add_image(data, header.removeprefix("data:"))


class RejectedError(Exception):
    def __init__(self, message, status=400):
        super().__init__(message)
        self.status = status


def require(condition, message, status=400):
    if not condition:
        raise RejectedError(message, status)


def only_known(given, known):
    unknown = sorted(set(given) - set(known.split()))
    require(not unknown, f"Unknown parameter: {unknown}.")


def signature(*bound_to):
    """Stands for the provider's own, and can be checked with no memory of earlier requests."""
    digest = hashlib.sha256(json.dumps(bound_to, sort_keys=True).encode()).digest()
    return base64.b64encode(digest).decode()


def pieces(text):
    """As a stream sends it."""
    size = max(24, len(text) // 4)
    return [text[at : at + size] for at in range(0, len(text), size)]


def as_text(args):
    return args if isinstance(args, str) else json.dumps(args)
