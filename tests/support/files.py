"""Write a small file, and see any source as a miner does."""

from sqlmine.engines.queries import select_all
from sqlmine.engines.workspace import open_workspace
from sqlmine.sources.needs import Needs
from sqlmine.sources.source import open_source


def saved(folder, name, content):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


def read(source):
    """The names and rows that a learner gets, with the rows skipped by cause."""
    with open_workspace(None, keep_open=False) as workspace:
        opened = open_source(workspace, source, Needs(wants_numbers=True))
        rows = workspace.fetch_values(select_all(opened.relation))
        skipped = {cause: n for cause, n in opened.skipped.items() if n}
        return [each.name for each in opened.columns], rows, skipped
