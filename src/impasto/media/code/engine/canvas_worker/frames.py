"""The messages between the pool and a worker. Each is its length, and then its bytes.

The pool sends the engine's script once, and then jobs. The process that runs a job answers with its
id, then with a summary and the `BUFFERS`. If it was terminated, an empty frame replaces those.
"""

from typing import IO

BUFFERS = ("pixels", "rows", "marks", "labels")


def send(stream: IO[bytes], *frames: bytes | memoryview) -> None:
    for frame in frames:
        stream.write(len(frame).to_bytes(8))
        stream.write(frame)
    stream.flush()


def receive(stream: IO[bytes]) -> bytes | None:
    """None when the other side has gone."""
    head = stream.read(8)
    frame = stream.read(length := int.from_bytes(head))
    return frame if len(head) == 8 and len(frame) == length else None
