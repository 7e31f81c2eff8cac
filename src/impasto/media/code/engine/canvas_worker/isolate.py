"""A V8 isolate that can be forked, through the C interface of the pinned mini-racer.

An isolate runs on a thread of its own, and only the thread that calls `fork` lives on in the copy.
mini-racer's Python classes cannot run code on that thread, so they are not used.
"""

import ctypes
import json
import os
import queue
import sys
import threading
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

import py_mini_racer

from .stacks import call_on_next_stack

V8_FLAGS = (
    "--single-threaded",
    # WebAssembly is compiled quickly at first. Without threads, V8 must be told to optimise it.
    "--wasm-sync-tier-up",
    "--no-use-std-math-pow",  # The host's own pow differs from machine to machine.
    "--no-maglev-osr",  # Nor does a long loop get beyond the first optimiser without threads.
    # What the warm-up compiled is kept.
    "--no-flush-bytecode",
    "--no-flush-liftoff-code",
    "--max-old-space-size=2048",  # Above our limit on memory, which gives the better verdict.
)
TRAP_HANDLER = "_ZN2v82V828EnableWebAssemblyTrapHandlerEb"
"""`v8::V8::EnableWebAssemblyTrapHandler(bool)`, which mini-racer exports but does not wrap."""

_STRING, _PROMISE, _FIRST_ERROR = 5, 103, 200
Handle = Any
"""A pointer to one of mini-racer's values. It is freed with its isolate."""


class ScriptError(Exception):
    """JavaScript threw. The text is mini-racer's account of it."""


@cache
def library() -> Any:
    if sys.platform == "linux":
        # Guard pages then take over WebAssembly's bounds checks, as they do in Chromium.
        path = Path(py_mini_racer.__file__).with_name("libmini_racer.so")
        try:
            ctypes.CDLL(str(path))[TRAP_HANDLER](True)
        except AttributeError:
            sys.exit(
                "This build of mini-racer lacks V8's EnableWebAssemblyTrapHandler; "
                "install Impasto again with pip to get the build that it needs."
            )
    return py_mini_racer.init_mini_racer(flags=V8_FLAGS)


def contents(value: Handle) -> memoryview:
    """The bytes of a string or an ArrayBuffer, without a copy."""
    raw = value.contents
    array = (ctypes.c_ubyte * raw.len).from_address(raw.value.value_ptr or 0)
    return memoryview(array).cast("B")


def is_true(value: Handle) -> bool:
    return bool(value.contents.value.int_val)


def is_promise(value: Handle) -> bool:
    return bool(value.contents.type == _PROMISE)


class Isolate:
    def __init__(self) -> None:
        self._v8 = library()
        self._results: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._deliver: Callable[[Handle], None] = self._results.put
        (callback_type,) = self._v8.mr_init_context.argtypes
        self._callback = callback_type(lambda _, value: self._deliver(value))
        self._id = call_on_next_stack(self._v8.mr_init_context, self._callback)
        self._undefined = self.evaluate("undefined")
        self._no_arguments = self.evaluate("[]")

    def evaluate(self, script: str) -> Handle:
        self._v8.mr_eval(self._id, self._string(script), 0)
        return _checked(self._results.get())

    def call(self, function: Handle, arguments: Handle = None) -> Handle:
        """`arguments` is an array."""
        given = arguments or self._no_arguments
        self._v8.mr_call_function(self._id, function, self._undefined, given, 0)
        return _checked(self._results.get())

    def array(self, *values: object) -> Handle:
        """A new array of values that JSON can hold."""
        return self.evaluate(json.dumps(values))

    def push(self, array: Handle, value: Handle) -> None:
        _checked(self._v8.mr_array_push(self._id, array, value))

    def get(self, owner: Handle, key: str) -> Handle:
        return _checked(self._v8.mr_get_object_item(self._id, owner, self._string(key)))

    def collect_garbage(self) -> None:
        self._v8.mr_low_memory_notification(self._id)

    def close(self) -> None:
        self._v8.mr_free_context(self._id)

    def fork(self, on_fork: Callable[[], None], work: Callable[[], NoReturn]) -> int:
        """Copy this process, and return the copy's id. The copy calls `on_fork` on the isolate's
        thread, and then `work` on a new thread, where it may use the isolate."""
        outside_v8 = threading.Event()

        def fork_here(value: Handle) -> None:
            outside_v8.wait()  # A lock that another thread held would stay locked in the copy.
            self._deliver = self._results.put
            self._v8.mr_free_value(self._id, value)
            try:
                child: int | OSError = os.fork()
            except OSError as error:
                child = error
            if child:
                self._results.put(child)
            else:
                self._results = queue.SimpleQueue()
                self._deliver = self._results.put
                on_fork()
                threading.Thread(target=work).start()

        self._deliver = fork_here
        self._v8.mr_eval(self._id, script := self._string("0"), 0)
        outside_v8.set()
        child: int | OSError = self._results.get()
        self._v8.mr_free_value(self._id, script)
        if isinstance(child, OSError):
            raise child
        return child

    def _string(self, text: str) -> Handle:
        encoded = text.encode()
        return self._v8.mr_alloc_string_val(self._id, encoded, len(encoded), _STRING)


def _checked(value: Handle) -> Handle:
    if value.contents.type >= _FIRST_ERROR:
        raise ScriptError(str(contents(value), errors="replace"))
    return value
