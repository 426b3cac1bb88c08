"""A run says what it is doing in the log, at level INFO. A terminal or a notebook shows the latest line."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

log = logging.getLogger("sqlmine")

_NOTEBOOK_INTERVAL = 0.5


class _Latest(logging.Handler):
    def __init__(self, show: Callable[[str], object]) -> None:
        super().__init__()
        self._show = show

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno == logging.INFO:
            self._show(record.getMessage())


@contextmanager
def shown_by(show: Callable[[str], object]) -> Iterator[None]:
    handler, level = _Latest(show), log.level
    log.addHandler(handler)
    log.setLevel(min(log.getEffectiveLevel(), logging.INFO))
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(level)


@contextmanager
def in_any_notebook() -> Iterator[None]:
    """One line of output, which appears once a run is long and goes when it ends."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not hasattr(shell, "kernel") or any(isinstance(each, _Latest) for each in log.handlers):
        yield
        return
    from IPython.display import display

    line: Any = None
    due = time.monotonic() + _NOTEBOOK_INTERVAL

    def show(text: str) -> None:
        nonlocal line, due
        if time.monotonic() >= due:
            line = line or display({"text/plain": ""}, raw=True, display_id=True)
            line.update({"text/plain": text}, raw=True)
            due = time.monotonic() + _NOTEBOOK_INTERVAL

    try:
        with shown_by(show):
            yield
    finally:
        if line:
            line.update({"text/plain": ""}, raw=True)
