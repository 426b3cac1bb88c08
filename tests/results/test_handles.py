"""A handle means one run: after a rerun under its name it gives its own answers, or refuses."""

import pytest

import sqlmine
from tests.support.faults import watching
from tests.support.tables import numbered

OTHER = "SELECT n, k, 'x' AS y, b, sku + 1 AS sku FROM t"
MINERS = {
    "rules": (sqlmine.association_rules, {"basket": "b", "item": "sku"}, ["recommend", "evaluate"]),
    "model": (sqlmine.one_r, {"target": "y", "columns": "k"}, ["predict", "evaluate"]),
    "bins": (sqlmine.discretize, {"columns": "sku"}, ["apply"]),
    "reducts": (sqlmine.reducts, {"target": "y"}, []),
}


def replaced():
    return pytest.raises(sqlmine.SqlmineError, match="'m' has been replaced or dropped")


@pytest.mark.parametrize("name", MINERS)
def test_after_a_rerun_it_refuses(db, name, tmp_path):
    mine, options, methods = MINERS[name]
    made = mine(numbered(db), con=db.con, into="m", **options)
    loaded = sqlmine.load("m", con=db.con)
    new = mine(OTHER, con=db.con, into="m", **options)
    for old in (made, loaded):
        uses = [
            (old.table, old.main),
            (old.rows, "run"),
            (old.report, tmp_path / "r.html"),
            (getattr, old, "tables"),
        ]
        for function, *arguments in [*uses, *((getattr(old, method), "t") for method in methods)]:
            with replaced():
                function(*arguments)
        assert repr(old).startswith("<replaced")
        old.close()
    assert len(new.table("run")) == 1


def test_a_model_that_has_been_read_keeps_its_own_answers(db):
    old = sqlmine.one_r(numbered(db), con=db.con, into="m", target="y", columns="k")
    expression = old.to_sql()
    sqlmine.one_r(OTHER, con=db.con, into="m", target="y")
    assert (old.to_sql(), old.evaluate("t", into="e").accuracy) == (expression, 1)


def test_an_output_means_one_run(every_db):
    model = sqlmine.rule_set(con=every_db.con, into="model", target="y", rules="k = 0 => a; ELSE b")
    old = model.predict(numbered(every_db, rows=4), into="m")
    new = model.predict("SELECT * FROM t WHERE n = 0", into="m")
    for use in (old.df, old.rows, lambda: old.name, lambda: sqlmine.reducts(old)):
        with replaced():
            use()
    assert len(new.df()) == 1
    sqlmine.drop("m", con=every_db.con)
    with replaced():
        new.df()


@pytest.mark.slow
@pytest.mark.parametrize("step", ["describe", "gather_baskets", "place_rules"])
def test_a_rerun_in_the_middle_of_a_method(postgres, step):
    mine, options, _ = MINERS["rules"]
    old, reruns = mine(numbered(postgres), con=postgres.con, into="m", **options), []

    def rerun(record):
        if record.step == step and not reruns:
            reruns.append(None)
            mine(OTHER, con=postgres.url, into="m", **options).close()

    with watching(rerun), replaced():
        old.recommend("t", into="offers")
    assert "offers" not in postgres.tables()


def test_a_wide_output_prints_within_the_screen():
    cells = ", ".join(f"'a long value' AS column_{n}" for n in range(40))
    scored = sqlmine.rule_set(target="y", rules="column_0 = 'a' => a; ELSE b").predict(f"SELECT {cells}")
    size, name, *table = repr(scored).splitlines()
    assert (size, name) == ("-- 1 row", f"-- {scored.name}")
    assert max(map(len, table)) <= 120
