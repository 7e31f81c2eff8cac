"""Keeping a tool's result within the size that every MCP client takes."""

import json

from impasto.core.easel import Reply
from impasto.imaging.read import image_size
from impasto.models.pictures import within_bytes

MAX_RESULT_BYTES = 1_048_576
"""Claude Desktop refuses a larger result."""
_BYTES_AROUND = 8_000
"""For the message around the result, and for sentences about reduced pictures."""
_MOST_TEXT_BYTES = 600_000


def fitted(reply: Reply) -> Reply:
    """Pictures keep their size if a JPEG allows it. If not, the text gives their scale."""
    text = reply.text
    while (text_bytes := len(json.dumps(text))) > _MOST_TEXT_BYTES:
        text = f"{text[: len(text) * 3 // 4]}… (The rest is too long to send.)"
    left, images = (MAX_RESULT_BYTES - _BYTES_AROUND - text_bytes) * 3 // 4, []
    for number, png in enumerate(reply.images):
        # What a picture leaves of its share goes to those after it.
        images.append(image := within_bytes(png, left // (len(reply.images) - number)))
        left -= len(image)
        if (shown := image_size(image)) != (size := image_size(png)):
            text += (
                f" Picture {number + 1} is reduced to {shown[0]} by {shown[1]} pixels: "
                f"multiply a position in it by {size[0] / shown[0]:.4g} to get its coordinates."
            )
    return Reply(text, reply.error, images)
