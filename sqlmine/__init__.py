"""Mine rules where the data already lives: in DuckDB, PostgreSQL or Spark."""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlmine.errors import BudgetError, QueryError, SqlmineError

if TYPE_CHECKING:
    from sqlmine.association.api import association_rules, frequent_itemsets
    from sqlmine.sources.files import File
    from sqlmine.store import load

__version__ = "0.1.0"
__all__ = [
    "BudgetError",
    "File",
    "QueryError",
    "SqlmineError",
    "association_rules",
    "frequent_itemsets",
    "load",
]

# Imported on first use, so that `sqlmine --help` waits for no database library.
_HOMES = {
    "File": "sources.files",
    "association_rules": "association.api",
    "frequent_itemsets": "association.api",
    "load": "store",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
    return getattr(import_module(f"sqlmine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
