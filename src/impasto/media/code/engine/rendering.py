"""Run one program in a worker, and turn its reply into a `Render`."""

from typing import Any

import numpy as np

from impasto.errors import InputError
from impasto.media.code.engine.async_functions import with_watched_promises
from impasto.media.code.engine.built_ins import additions_in
from impasto.media.code.engine.labels import read_labels
from impasto.media.code.engine.limits import LIMITS
from impasto.media.code.engine.pool import LimitError, shared_pool
from impasto.media.code.engine.result import (
    EngineError,
    Message,
    Position,
    Render,
    Trace,
    Violation,
)
from impasto.media.code.engine.surfaces import read_surfaces

TRACE_ALLOWANCE = 1.5
TRACE_COLUMNS = 15


def render(
    source: str,
    size: tuple[int, int],
    *,
    variation: int = 0,
    trace: bool = False,
    marks: bool = False,
    labels: bool = False,
    cpu_seconds: float = LIMITS.cpu_seconds,
) -> Render:
    """Paint a program on a canvas of `size` (width, height). It blocks, and is thread-safe.

    `variation` chooses the seed of `Math.random` and the time on the clock. Tracing costs CPU
    time of its own, so a traced render is allowed half as much again as `cpu_seconds`.
    `marks` records where each colour was put, which costs far less. `labels` records which of the
    traced calls shows at each pixel. It paints everything twice, and is allowed twice the time.
    """
    trace = trace or labels
    cpu_seconds *= 2 if labels else 1
    width, height = map(int, size)
    if min(size) < 1 or max(size) > LIMITS.canvas_side or width * height > LIMITS.canvas_pixels:
        raise InputError(
            f"A canvas of {width}×{height} is not possible: the limit is "
            f"{LIMITS.canvas_side:,} pixels a side and {LIMITS.canvas_pixels:,} in all."
        )
    encoded = source.encode(errors="replace")
    if len(encoded) > LIMITS.source_bytes:
        message = f"The program is {len(encoded):,} bytes; the limit is {LIMITS.source_bytes:,}."
        return Render(None, (Violation("completes", message),))

    job = {
        # A trace gives columns in the program's own text, so that is run as it stands.
        "source": encoded.decode() if trace else with_watched_promises(encoded.decode()),
        "additions": additions_in(source),
        "width": width,
        "height": height,
        "variation": variation,
        "traced": trace,
        "marked": marks,
        "labelled": labels,
    }
    try:
        with shared_pool().worker() as worker:
            summary, buffers = worker.run(job, cpu_seconds * (TRACE_ALLOWANCE if trace else 1))
    except LimitError as error:
        return Render(None, (Violation("completes", str(error)),), cpu_seconds=error.cpu_seconds)

    rgba, rows, mark_rows, label_bytes = buffers
    calls = _read_trace(summary, rows) if trace else None
    pixels = np.frombuffer(rgba, np.uint8).reshape(height, width, 4)[..., :3].copy()
    violations = [Violation(**violation) for violation in summary["violations"]]
    if summary["fault"] and not violations:
        raise EngineError(f"CanvasKit failed: {summary['fault']}")
    if not violations and pixels.min() == 255:
        violations.append(Violation("completes", "The program paints nothing: the page is blank."))
    return Render(
        pixels=pixels,
        violations=tuple(violations),
        console=tuple(Message(**message) for message in summary["console"]),
        warnings=tuple(Message(**message) for message in summary["warnings"]),
        used_random=summary["used_random"],
        used_clock=summary["used_clock"],
        cpu_seconds=summary["cpu_seconds"],
        trace=calls,
        labels=read_labels(label_bytes, (width, height), len(calls or ())) if labels else None,
        surfaces=read_surfaces(summary, mark_rows, size) if marks else (),
    )


def _read_trace(summary: dict[str, Any], rows: bytes) -> Trace:
    table = np.frombuffer(rows, np.float32).reshape(-1, TRACE_COLUMNS)
    operations, canvases, sources, segments, stack_ids = table[:, :5].T.astype(np.int32, order="C")
    # Whichever canvas ended up as the picture is numbered 0. The last entry keeps -1 as it is.
    numbers = np.array([*range(len(summary["sizes"])), -1], np.int32)
    numbers[[0, summary["shown"]]] = summary["shown"], 0
    return Trace(
        operations=operations.astype(np.uint8),
        canvases=numbers[canvases],
        sources=numbers[sources],
        boxes=table[:, 5:9].copy(),
        colours=table[:, 9:13].copy(),
        scales=table[:, 13:].copy(),
        segments=segments,
        stack_ids=stack_ids,
        stacks=tuple(tuple(Position(*frame) for frame in stack) for stack in summary["stacks"]),
        canvas_sizes=tuple(tuple(summary["sizes"][number]) for number in numbers[:-1]),
    )
