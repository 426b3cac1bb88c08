"""Results that were published earlier."""

from sqlmine.association.result import AssociationRules, FrequentItemsets, RecountedRules, Sweep
from sqlmine.classification.bins import Bins
from sqlmine.classification.evaluation import Evaluation
from sqlmine.classification.model import Model
from sqlmine.engines.connect import Connection
from sqlmine.engines.publishing import RUN, Destination
from sqlmine.engines.queries import select_all
from sqlmine.engines.workspace import open_workspace
from sqlmine.errors import SqlmineError
from sqlmine.results import Result, Run
from sqlmine.rough.result import Approximations, Reducts

_KINDS: dict[str, type[Result]] = {
    "frequent_itemsets": FrequentItemsets,
    "association_rules": AssociationRules,
    "sweep": Sweep,
    "evaluate_rules": RecountedRules,
    **dict.fromkeys(["ripper", "cn2", "one_r", "c45_rules", "rough_rules", "rule_set"], Model),
    **dict.fromkeys(["evaluate", "cross_validate"], Evaluation),
    "discretize": Bins,
    "approximations": Approximations,
    "reducts": Reducts,
}


def load(name: str, *, con: Connection) -> Result:
    """The result that was published with `into=name`, from its tables."""
    with open_workspace(con) as workspace:
        tables = Destination.parse(workspace.engine, name).owned()
        if not tables.keys() - {""}:
            raise SqlmineError(f"There is no result named {name!r}.")
        rows = workspace.fetch(select_all(tables[RUN])) if RUN in tables else []
        run = Run.from_row(rows[0]) if rows else None
        if run is None or not tables.keys() >= set(run.tables):
            raise SqlmineError(f"The result {name!r} is half-published or has lost a table. Run it again.")
        if run.kind not in _KINDS:
            raise SqlmineError(
                f"{name!r} is a result of `{run.kind}`, from a newer sqlmine. Upgrade to read it."
            )
        return _KINDS[run.kind](workspace, tables, run, temporary=False)
