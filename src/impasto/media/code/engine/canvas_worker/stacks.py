"""Make an isolate on the stack that will later run it.

V8's optimiser keeps the stack limit of the thread that made the isolate, but mini-racer runs the
isolate on a new thread. If that stack lies lower, the optimiser thinks that it has overflowed, and
inlines no built-in: a loop that calls `Math.imul` is then ten times slower. If it lies higher, a
real overflow is not noticed.
"""

import ctypes
import os
import sys
from ctypes import byref, c_size_t, c_void_p
from typing import Any

MEGABYTE = 2**20


def call_on_next_stack(function: Any, argument: Any) -> int:
    """Call a C function in the middle of the stack that the next new thread will get.

    That is possible with glibc, which keeps the stack of an ended thread for the next one.
    """
    if sys.platform != "linux" or not hasattr(libc := ctypes.CDLL(None), "gnu_get_libc_version"):
        return int(function(argument))
    attributes = (c_size_t * 16)()
    _check(libc.pthread_attr_init(attributes))
    # Otherwise `ulimit -s` decides, and a large stack is not kept.
    _check(libc.pthread_attr_setstacksize(attributes, c_size_t(8 * MEGABYTE)))
    _check(libc.pthread_setattr_default_np(attributes))

    def in_thread(start: Any, given: Any) -> int:
        thread, result = c_void_p(), c_void_p()
        _check(libc.pthread_create(byref(thread), attributes, start, given))
        _check(libc.pthread_join(thread, byref(result)))
        return result.value or 0

    top = in_thread(libc.pthread_self, None)  # A thread's id is an address at the top of its stack.
    bottom = top // MEGABYTE * MEGABYTE - 4 * MEGABYTE
    _check(libc.pthread_attr_setstack(attributes, c_void_p(bottom), c_size_t(MEGABYTE)))
    return in_thread(function, argument)


def _check(code: int) -> None:
    if code:
        raise OSError(code, os.strerror(code))
