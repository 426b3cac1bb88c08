"""The keywords of a model's `to_sql` and `check`."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlmine.keywords import Keywords, choice, pairs

OUTPUTS = ("prediction", "probability", "rule_id")


class Export(Keywords):
    dialect: str | None = choice(
        None, ["duckdb", "postgres", "spark"], "Left out: the database's.", also=["postgresql"]
    )
    output: str = choice("prediction", OUTPUTS, "What the expression gives.")


class Domains(Keywords):
    domains: Mapping[str, Sequence[Any]] | None = pairs("The values of a column.", "COLUMN=A,B,...")
