"""Raise an error just after a real statement has run, from the log that sqlmine keeps of them."""

import logging
from contextlib import contextmanager


@contextmanager
def watching(callback):
    log, handler = logging.getLogger("sqlmine.sql"), logging.Handler()
    handler.emit = callback
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        log.removeHandler(handler)
        log.setLevel(logging.NOTSET)


@contextmanager
def failing_at(moment, error):
    """`moment` is a step's name, or how many statements come before. Yields the steps that ran."""
    steps = []

    def note(record):
        is_now = moment == len(steps) or (moment == record.step and moment not in steps)
        steps.append(record.step)
        if is_now:
            raise error("injected")

    with watching(note):
        yield steps
