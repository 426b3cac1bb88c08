"""Threads that share a connection take turns."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

from sqlmine.engines import interrupts
from sqlmine.errors import SqlmineError

_changed = threading.Condition()
#: The thread that has each connection, and the connection that each thread waits for.
_holders: WeakKeyDictionary[Any, int] = WeakKeyDictionary()
_wanted: dict[int, Any] = {}


@contextmanager
def turn(connection: Any) -> Iterator[None]:
    me = threading.get_ident()
    if _holders.get(connection) == me:
        yield
        return
    with _changed:
        _wanted[me] = connection
        try:
            while connection in _holders:
                _refuse_a_deadlock(me)
                _changed.wait(0.1)
                interrupts.deliver()
        finally:
            del _wanted[me]
        _holders[connection] = me
    try:
        yield
    finally:
        with _changed:
            del _holders[connection]
            _changed.notify_all()


def _refuse_a_deadlock(me: int) -> None:
    thread: int | None = me
    for _ in _wanted:
        if (thread := _holders.get(_wanted[thread]) if thread in _wanted else None) == me:
            raise SqlmineError(
                "Another thread's run is reading an output of this connection, and this run one of that "
                "thread's. Run it again, or run them one after the other."
            )
