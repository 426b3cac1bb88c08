"""Ctrl-C at a safe moment.

Python raises KeyboardInterrupt between any two instructions, even halfway through a COMMIT or a `with` block's exit.
So while an engine's own code runs the exception waits, the statement in progress is cancelled, and it is raised
at that statement's end. A miner's own loops are interrupted at once, as usual.
"""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from types import FrameType

from sqlmine.errors import QueryError

# These hold no state, so they are as safe to interrupt as the code that called them.
_STATELESS = ("queries", "expressions", "ratios", "binder", "dialects", "types")
_HELPERS = ("sqlmine.errors", *(f"sqlmine.engines.{name}" for name in _STATELESS))
# If the server does not answer, the user must still be able to leave.
_MOST_PRESSES = 3


@dataclass
class _Statement:
    cancel: Callable[[], object]
    #: How many presses of Ctrl-C it takes.
    patience: int
    ended: threading.Event = field(default_factory=threading.Event)
    canceller: threading.Thread | None = None

    def stop(self) -> None:
        if not self.canceller:
            self.canceller = threading.Thread(target=self._keep_cancelling, daemon=True)
            self.canceller.start()

    def _keep_cancelling(self) -> None:
        while not self.ended.wait(0.05):  # a request is lost if the statement has not started yet
            with suppress(Exception):
                self.cancel()


class _State(threading.local):
    is_deferring = False
    waiting: BaseException | None = None
    presses = holds = 0
    statement: _Statement | None = None


_state = _State()


@contextmanager
def deferred() -> Iterator[None]:
    """Within this block, what a signal's handler raises waits for `deliver` if it comes at a bad moment."""
    if _state.is_deferring or threading.current_thread() is not threading.main_thread():
        yield
        return
    with ExitStack() as undo:
        undo.callback(deliver)
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(handler := signal.getsignal(number)):
                undo.callback(signal.signal, number, handler)
                signal.signal(number, partial(_defer, handler))
        _state.is_deferring = True
        undo.callback(setattr, _state, "is_deferring", False)
        yield


def _defer(handler: Callable[[int, FrameType | None], object], number: int, frame: FrameType | None) -> None:
    must_wait = _state.holds or _is_a_bad_moment(frame)
    if must_wait and getattr(handler, "__module__", "").startswith("pyspark"):
        handler = signal.default_int_handler  # PySpark's would write to the socket that is being read
    try:
        handler(number, frame)
    except BaseException as error:
        _state.presses += 1
        if _state.presses >= _MOST_PRESSES or not must_wait:
            _state.waiting, _state.presses = None, 0
            raise
        _state.waiting = error
        if _state.statement and _state.presses >= _state.statement.patience and not _state.holds:
            _state.statement.stop()


def _is_a_bad_moment(frame: FrameType | None) -> bool:
    """In an engine, or a library that it called; or in a finaliser, whose exceptions Python throws away."""
    for each, _ in traceback.walk_stack(frame):
        module = each.f_globals.get("__name__", "")
        if module in ("contextlib", "weakref") or each.f_code.co_name == "__del__":
            return True
        if module.startswith("sqlmine.") and module not in _HELPERS:
            return bool(module.startswith("sqlmine.engines."))
    return False


def deliver() -> None:
    """Raise the interrupt that is waiting, if any."""
    if _state.waiting and not _state.holds:
        error, _state.waiting, _state.presses = _state.waiting, None, 0
        raise error from None


@contextmanager
def cancellable(cancel: Callable[[], object], patience: int = 1) -> Iterator[None]:
    """Around one statement. Another thread calls `cancel` from an interrupt until the statement ends."""
    statement = _state.statement = _Statement(cancel, patience)
    try:
        deliver()
        yield
    finally:
        _state.statement = None
        statement.ended.set()
        if statement.canceller:
            statement.canceller.join()  # or it might cancel the next one


@contextmanager
def held() -> Iterator[None]:
    """An interrupt lets these statements finish."""
    _state.holds += 1
    try:
        yield
    finally:
        _state.holds -= 1


@contextmanager
def undone_on_failure(undo: Callable[[], object]) -> Iterator[None]:
    try:
        yield
    except BaseException:
        with held(), suppress(QueryError):  # the first failure is the one to raise
            undo()
        raise


@contextmanager
def followed_by(undo: Callable[[], object]) -> Iterator[None]:
    """Like `finally`, but `undo` gets a second try if it is the first thing to fail."""
    with undone_on_failure(undo):
        yield
        with held():
            undo()
