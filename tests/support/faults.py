"""Raise an error just after a real statement has run, or in its place."""

import logging
from contextlib import contextmanager

import pytest

from sqlmine.engines.base import Engine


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


@contextmanager
def refused_at(moment):
    """The same, but the engine gets a statement that it fails on, in place of that one."""
    steps, run = [], Engine.run

    def spoil(engine, step, statement):
        is_now = moment == len(steps) or (moment == step and moment not in steps)
        steps.append(step)
        return run(engine, step, "SELECT CAST('injected' AS INT)" if is_now else statement)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Engine, "run", spoil)
        yield steps
