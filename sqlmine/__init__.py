"""Mine rules where the data already lives: in DuckDB, PostgreSQL or Spark.

The functions are imported on first use, so that `sqlmine --help` waits for no database library.
"""

# A subpackage's first import binds its name here, so it must come before the function of that name.
import sqlmine.discretize as _  # noqa: F401
from sqlmine.errors import BudgetError, QueryError, SqlmineError
from sqlmine.version import __version__ as __version__
lazy from sqlmine.association.api import association_rules, frequent_itemsets
lazy from sqlmine.association.compare import compare
lazy from sqlmine.association.substitutes import substitutes
lazy from sqlmine.association.sweep import sweep
lazy from sqlmine.classification.api import c45_rules, cn2, one_r, ripper
lazy from sqlmine.classification.rule_set import rule_set
lazy from sqlmine.cross_validation import cross_validate
lazy from sqlmine.discretize.api import discretize
lazy from sqlmine.rough.approximations import approximations
lazy from sqlmine.rough.reducts.api import reducts
lazy from sqlmine.rough.rules.api import rough_rules
lazy from sqlmine.sources.files.file import File
lazy from sqlmine.store import clean, drop, list_results, load

__all__ = [
    "BudgetError",
    "File",
    "QueryError",
    "SqlmineError",
    "approximations",
    "association_rules",
    "c45_rules",
    "clean",
    "cn2",
    "compare",
    "cross_validate",
    "discretize",
    "drop",
    "frequent_itemsets",
    "list_results",
    "load",
    "one_r",
    "reducts",
    "ripper",
    "rough_rules",
    "rule_set",
    "substitutes",
    "sweep",
]
