"""New data is read as the old data was, or refused by name. Where it is mostly unknown, a note says so."""

from datetime import date

import pandas as pd
import pytest

import sqlmine
from tests.support.baskets import LONG, frame
from tests.support.command import command
from tests.support.faults import watching


def two_rows(kind, low, high):
    """Ten rows with each value of `x`."""
    return (
        f"SELECT n, CAST(CASE WHEN n < 10 THEN '{low}' ELSE '{high}' END AS {kind}) AS x,"
        " CASE WHEN n < 10 THEN 'lo' ELSE 'hi' END AS y FROM GENERATE_SERIES(0, 19) AS s(n)"
    )


SAME_ROWS = [
    (("DATE", "2024-01-01", "2024-01-02"), ("TIMESTAMP", "2024-01-01 15:00:00", "2024-01-02 15:00:00")),
    (("TIMESTAMP", "2024-01-01", "2024-01-02"), ("DATE", "2024-01-01", "2024-01-02")),
    (("TEXT", "2024-01-01", "2024-01-02"), ("TIMESTAMP", "2024-01-01 00:00:00", "2024-01-02 00:00:00")),
    (("TEXT", "101", "102"), ("DECIMAL(9, 2)", "101", "102")),
    (("TEXT", "007", "1.50"), ("DOUBLE", "7", "1.5")),
    (("TEXT", "00501", "02134"), ("INT", "501", "2134")),
    (("TEXT", "False", "TRUE"), ("BOOLEAN", "false", "true")),
    (("DOUBLE", "0.1", "0.7"), ("REAL", "0.1", "0.7")),
    (("DOUBLE", "0.10000000149011612", "0.699999988079071"), ("REAL", "0.1", "0.7")),
    (("REAL", "0.1", "0.7"), ("DOUBLE", "0.1", "0.7")),
    (("DECIMAL(4, 2)", "0.1", "0.7"), ("REAL", "0.1", "0.7")),
    (("DECIMAL(4, 2)", "1", "1.5"), ("DECIMAL(9, 4)", "1", "1.5")),
    (("DOUBLE", "1", "1.5"), ("DECIMAL(9, 4)", "1", "1.5")),
    (("INT", "1", "2"), ("DECIMAL(9, 2)", "1", "2")),
]
each_pair = pytest.mark.parametrize(("old", "new"), SAME_ROWS, ids=lambda each: each[0])


def tables(db, old, new):
    return db.make("old", two_rows(*old)), db.make("new", two_rows(*new))


@each_pair
def test_a_model_reads_its_columns_and_classes(db, old, new):
    old, new = tables(db, old, new)
    model = sqlmine.rough_rules(old, con=db.con, into="m", target="y", columns="x")
    assert (model.evaluate(new, into="e").accuracy, list(model.predict(new, into="p").notes)) == (1, [])
    backwards = sqlmine.one_r(old, con=db.con, into="m", target="x", columns="y").evaluate(new, into="e")
    assert (backwards.accuracy, backwards.run.notes) == (1, [])


@each_pair
def test_rules_read_their_items_and_groups(db, old, new):
    old, new = tables(db, old, new)
    long = "SELECT n, x, 1 AS part FROM {0} UNION ALL SELECT n, (SELECT x FROM {0} WHERE n = 0), 1 FROM {0}"
    layouts = [
        ("{}", {"columns": ["x", "y"], "shape": "wide"}),
        ("SELECT x, y, 1 AS z FROM {}", {"shape": "wide", "by": "x"}),
        (long, {"basket": "n", "item": "x"}),
        (long, {"basket": "n", "item": ["part", "x"]}),
    ]
    for source, layout in layouts:
        rules = sqlmine.association_rules(source.format(old), con=db.con, into="r", **layout, max_length=2)
        again = rules.evaluate(source.format(new), into="e")
        assert (list(again.rules["count"]), again.run.notes) == (list(again.rules.old_count), []), layout
        assert len(again.rules) > 0


@pytest.mark.slow
def test_on_spark(spark):
    columns = "CAST({} AS {}) AS day, CAST({} AS {}) AS code, CAST(0.1 AS {}) AS share"
    old = spark.make("old", "SELECT " + columns.format("'2024-01-01'", "DATE", "'007'", "TEXT", "DOUBLE"))
    new = spark.make(
        "new", "SELECT " + columns.format("'2024-01-01 15:00:00'", "TIMESTAMP", 7, "DECIMAL(5, 2)", "REAL")
    )
    written = "day <= '2024-01-01' AND share <= 0.1 => 007; ELSE b"
    model = sqlmine.rule_set(old, con=spark.con, into="m", target="code", rules=written)
    assert model.evaluate(new, into="e").accuracy == 1
    rules = sqlmine.association_rules(old, con=spark.con, into="r", shape="wide", by="day", min_count=1)
    assert list(rules.evaluate(new, into="e").rules["count"]) == [1, 1]


def test_the_same_rows_from_a_frame_or_a_file(duck, tmp_path):
    rows = [
        (date(2024, 1, day), 10 * day + n, item) for day in (1, 2) for n in range(3) for item in ("007", "08")
    ]
    duck.create("t", {"day": "DATE", "basket": "INT", "item": "TEXT"}, rows)
    rules = sqlmine.association_rules("t", con=duck.con, **LONG, by="day", into="r", min_count=1)
    carts = duck.con.sql("FROM t WHERE item = '007'").df()
    carts.to_csv(tmp_path / "carts.csv", index=False, date_format="%d %b %Y")
    for source in (carts, tmp_path / "carts.csv", carts.astype({"item": int})):
        assert list(rules.recommend(source, into="offers").df().recommendation) == ["08"] * 6


def test_columns_in_another_letter_case():
    rows = pd.DataFrame({"plan": ["a", "a"], "kind": ["b", None]})
    rules = sqlmine.association_rules(rows, shape="wide")
    assert list(rules.recommend(rows.rename(columns=str.upper)).df().recommendation) == ["kind=b"]


def test_bins_and_exported_sql(duck):
    bins = sqlmine.discretize("SELECT 0.5::DOUBLE AS x", bins=[0.1], closed="right", labels="ab")
    assert list(bins.apply("SELECT 0.1::REAL AS x").df().x) == ["a"]
    written, afternoon = "day <= '2024-01-01' => a; ELSE b", "SELECT TIMESTAMP '2024-01-01 15:00' AS day"
    # With no training rows there is no type to go by, and a rule means what it would in SQL.
    for source, answer in [("SELECT DATE '2024-01-01' AS day, 'a' AS y", "a"), (None, "b")]:
        model = sqlmine.rule_set(source, target="y", rules=written)
        assert duck.sql(f"SELECT {model.to_sql()} FROM ({afternoon})") == [(answer,)]
        assert list(model.predict(afternoon).df().prediction) == [answer]


def test_doubles_that_no_real_can_hold(db):
    old, new = tables(db, ("REAL", "0.1", "0.7"), ("DOUBLE", "1e-60", "1e300"))
    assert sqlmine.one_r(old, con=db.con, into="m", target="y").evaluate(new, into="e").accuracy == 1


def test_each_column_of_a_wide_table_is_judged_on_its_own():
    rows = pd.DataFrame({"a": ["p", "q"] * 10, "b": ["r", "s"] * 10, "y": ["hi", "lo"] * 10})
    rules = sqlmine.association_rules(rows, shape="wide", rhs_allow="y")
    for changed in (rows.assign(y=rows.y + "."), rows.rename(columns={"y": "z"})):
        (note,) = rules.evaluate(changed).run.notes
        assert "0 of the rules' 2 items of the column 'y'" in note
    assert list(rules.recommend(rows[["a", "b"]]).notes) == []
    assert "'a=P'" in rules.recommend(rows[:2].assign(a=rows.a.str.upper())).notes[0]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            ("DATE", "2024-01-01", "2024-01-02"),
            ("TIMESTAMPTZ", "2024-01-01", "2024-01-02"),
            "zoned timestamp",
        ),
        (
            ("TIMESTAMPTZ", "2024-01-01", "2024-01-02"),
            ("TIMESTAMP", "2024-01-01", "2024-01-02"),
            "held zoned",
        ),
        (("TEXT", "7", "07"), ("INT", "7", "7"), "both '07' and '7'"),
    ],
)
def test_what_is_ambiguous_is_refused_by_name(duck, old, new, message):
    old, new = tables(duck, old, new)
    model = sqlmine.rough_rules(old, con=duck.con, into="m", target="y", columns="x")
    rules = sqlmine.association_rules(old, con=duck.con, into="r", columns=["n", "y"], by="x")
    for use in (model.predict, rules.recommend):
        with pytest.raises(sqlmine.SqlmineError, match=f"column 'x' holds.*{message}"):
            use(new)


def test_a_class_that_the_models_type_would_round():
    model = sqlmine.one_r(pd.DataFrame({"a": ["p", "q"], "y": [1, 2]}), target="y")
    found = model.evaluate(pd.DataFrame({"a": ["p", "q"], "y": [1.0, 2.4]}))
    assert (list(found.classes["class"]), found.accuracy) == ([1, 2, 2.4], 0.5)


def test_unknown_groups_and_items_are_named(db):
    def sales(quarters, baskets=("ab",) * 10):
        return pd.concat(frame(baskets).assign(q=quarter) for quarter in quarters)

    rules = sqlmine.association_rules(sales(["Q1", "Q2", "Q4"]), con=db.con, into="r", **LONG, by="q")

    def notes(source):
        return " ".join(rules.evaluate(source, into="e").run.notes)

    assert "10 of the 10 baskets are in groups of 'q' that were not mined, such as 'Q3'" in notes(
        sales(["Q3"])
    )
    assert "4 of the 6 rules are of groups that have no basket here" in notes(sales(["Q1"]))
    assert "items such as 'a', and the baskets such as 'A'" in notes(sales(["Q1"], ["AB"] * 10))
    assert notes(sales(["Q1", "Q2", "Q3"], ["abxyz"] * 10)).startswith(
        "In 2 rows the verdict is steady only because no"
    )
    assert "such as 'Q3'" in repr(rules.recommend(sales(["Q3"]), into="offers"))
    assert list(rules.recommend(sales(["Q1"], ["xyz"]), into="offers").notes) == []


def test_unknown_classes_and_labels_are_named(db):
    rows = pd.DataFrame({"plan": ["free", "pro", "team", "gold"] * 10, "y": ["hi", "lo", "lo", "lo"] * 10})
    model = sqlmine.ripper(rows, con=db.con, into="m", target="y")

    def notes(source):
        return " ".join(model.evaluate(source, into="e").run.notes)

    assert "cannot be right: 'hi.', 'lo.'. Its classes are 'hi', 'lo'" in notes(rows.assign(y=rows.y + "."))
    assert "In 40 of 40 rows, 'plan' has a label that" in notes(rows.assign(plan=rows.plan.str.upper()))
    assert "'plan' has no value in any row" in notes(rows.assign(plan=None))
    assert notes(rows[rows.plan == "team"]) == ""


def test_the_command_shows_the_note(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.csv").write_text("plan,y\n" + "free,hi\npro,lo\n" * 5)
    (tmp_path / "new.csv").write_text("plan\nFREE\n")
    command("one-r old.csv --target y --db a.duckdb --into m")
    assert (
        "such as 'FREE'. It knows 'free', 'pro'" in command("predict new.csv --db a.duckdb --model m").stderr
    )


def test_many_labels_are_looked_up_once_and_not_in_every_condition():
    rows = pd.DataFrame({"code": [f"{n:04}" for n in range(300)], "y": ["a", "b"] * 150})
    model, sent = sqlmine.one_r(rows, target="y", columns="code"), []
    with watching(lambda record: sent.append(record.sql)):
        scored = model.predict(rows.astype({"code": int})).df()
    assert (list(scored), list(scored.prediction)) == (
        ["code", "y", "prediction", "probability", "rule_id"],
        list(rows.y),
    )
    assert max(text.count("'0299'") for text in sent) < 10
