"""The process in which documents are read and drawn. It runs one pickled call after another."""

import os
import pickle
import sys
import time
from contextlib import suppress

from impasto.errors import EngineError
from impasto.imaging.svg.limits import SvgError

_DATA_BACKSTOP_BYTES = 3 * 2**30
_CPU_BACKSTOP_SECONDS = 90


def _limit_resources() -> None:
    """The parent enforces the real limits. These end a render whose parent has died."""
    if sys.platform == "linux":
        import resource

        cpu = int(time.process_time()) + _CPU_BACKSTOP_SECONDS
        for kind, limit in [
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_DATA, _DATA_BACKSTOP_BYTES),
            (resource.RLIMIT_CPU, cpu),
        ]:
            with suppress(ValueError):
                resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)

    def reply(value: object) -> None:
        pickle.dump(value, replies)
        replies.flush()

    while True:
        # Unpickling imports the function's modules, which is not the document's time.
        function, arguments = pickle.load(sys.stdin.buffer)
        _limit_resources()
        reply(time.process_time())
        try:
            reply(function(*arguments))
        except (SvgError, EngineError) as error:
            reply(error)
        except (RecursionError, MemoryError):
            reply(SvgError("The document is too large or too deeply nested to be drawn."))
        except (ValueError, ArithmeticError) as error:
            reply(SvgError(f"A number in the document cannot be used ({error})."))


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError):
        main()
