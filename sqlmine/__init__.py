"""Mine rules where the data already lives: in DuckDB, PostgreSQL or Spark."""

from importlib import import_module
from typing import TYPE_CHECKING

from sqlmine.errors import BudgetError, QueryError, SqlmineError
from sqlmine.version import __version__ as __version__

if TYPE_CHECKING:
    from sqlmine.association.api import association_rules as association_rules
    from sqlmine.association.api import frequent_itemsets as frequent_itemsets
    from sqlmine.association.sweep import sweep as sweep
    from sqlmine.classification.api import c45_rules as c45_rules
    from sqlmine.classification.api import cn2 as cn2
    from sqlmine.classification.api import one_r as one_r
    from sqlmine.classification.api import ripper as ripper
    from sqlmine.classification.rule_set import rule_set as rule_set
    from sqlmine.cross_validation import cross_validate as cross_validate
    from sqlmine.discretize.api import discretize as discretize
    from sqlmine.rough.approximations import approximations as approximations
    from sqlmine.rough.reducts.api import reducts as reducts
    from sqlmine.rough.rules.api import rough_rules as rough_rules
    from sqlmine.sources.files.file import File as File
    from sqlmine.store import clean as clean
    from sqlmine.store import drop as drop
    from sqlmine.store import list_results as list_results
    from sqlmine.store import load as load

# Imported on first use, so that `sqlmine --help` waits for no database library.
_EXPORTS = {
    "association.api": ["association_rules", "frequent_itemsets"],
    "association.sweep": ["sweep"],
    "classification.api": ["c45_rules", "cn2", "one_r", "ripper"],
    "classification.rule_set": ["rule_set"],
    "cross_validation": ["cross_validate"],
    "discretize.api": ["discretize"],
    "rough.approximations": ["approximations"],
    "rough.reducts.api": ["reducts"],
    "rough.rules.api": ["rough_rules"],
    "sources.files.file": ["File"],
    "store": ["clean", "drop", "list_results", "load"],
}
_HOMES = {name: module for module, names in _EXPORTS.items() for name in names}
__all__ = ["BudgetError", "QueryError", "SqlmineError", *_HOMES]

# A subpackage's first import binds its name here, which would hide the function of that name.
import_module("sqlmine.discretize")
del globals()["discretize"]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'sqlmine' has no attribute {name!r}")
    return getattr(import_module(f"sqlmine.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
