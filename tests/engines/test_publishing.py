"""Results are tables, and only sqlmine's own are ever replaced."""

import pytest

import sqlmine
from tests.support.baskets import LONG, itemsets_of, lines, rules_of


@pytest.fixture
def shop(db):
    db.create("lines", {"basket": "INT", "item": "TEXT"}, lines(["ab", "ab", "ac"]))
    return db


def mine(db, into="r", source="lines", function=sqlmine.association_rules, **options):
    return function(source, con=db.con, into=into, **LONG, **options)


def test_load_gives_the_same_result(shop):
    made, loaded = mine(shop), sqlmine.load("r", con=shop.con)
    assert (type(loaded), loaded.run, rules_of(loaded)) == (type(made), made.run, rules_of(made))
    assert shop.sql("SELECT format_version, kind, rows_read FROM r_run") == [(2, "association_rules", 6)]
    assert shop.sql("SELECT lhs, rhs FROM r_rules WHERE rule = '{c} => {a}'") == [(["c"], ["a"])]


def test_a_rerun_replaces_its_tables_and_drops_the_stale_ones(shop):
    mine(shop, trace=True)
    mine(shop, into="r_2")
    mine(shop, function=sqlmine.frequent_itemsets, min_count=3)
    neighbours = ["r_2_itemsets", "r_2_levels", "r_2_popular", "r_2_rules", "r_2_run"]
    assert shop.tables() == ["lines", *neighbours, "r_itemsets", "r_levels", "r_run"]
    assert itemsets_of(sqlmine.load("r", con=shop.con)) == {("a",): 3}


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
@pytest.mark.parametrize("name", ["r_rules", "R_Run"])
def test_the_users_table_is_never_replaced(shop, kind, name):
    shop.sql(f'CREATE {kind} "{name}" AS SELECT 7 AS mine')
    with pytest.raises(sqlmine.SqlmineError, match="will not be replaced"):
        mine(shop)
    assert (shop.sql(f'SELECT * FROM "{name}"'), len(shop.tables())) == ([(7,)], 2)


def test_a_renamed_result_belongs_to_the_user(shop):
    mine(shop)
    shop.sql("ALTER TABLE r_rules RENAME TO r_kept")
    with pytest.raises(sqlmine.SqlmineError, match="lost a table"):
        sqlmine.load("r", con=shop.con)
    mine(shop)
    assert "r_kept" in shop.tables()


@pytest.mark.parametrize("source", ["r_itemsets", "SELECT * FROM R_ITEMSETS"])
def test_the_source_is_never_replaced(shop, source):
    mine(shop)
    with pytest.raises(sqlmine.SqlmineError, match="reads 'r_itemsets'"):
        sqlmine.frequent_itemsets(source, con=shop.con, into="r", item="items")


def test_into_takes_a_schema_and_an_awkward_name(shop):
    shop.sql('CREATE SCHEMA "my lab"')
    name = '''my lab."it's ""v1.0"""'''
    mine(shop, into=name)
    assert (
        shop.count('''"my lab"."it's ""v1.0""_rules"''') == len(sqlmine.load(name, con=shop.con).rules) == 3
    )
    with pytest.raises(sqlmine.SqlmineError, match="no schema 'lab'"):
        mine(shop, into="lab.r")


def test_without_into_results_last_until_closed(shop):
    with mine(shop, into=None) as result:
        assert shop.count(result.tables["rules"]) == 3
    assert shop.tables() == ["lines"]
    with pytest.raises(sqlmine.SqlmineError, match="closed"):
        result.table("rules")


@pytest.mark.parametrize(("ending", "tables"), [("COMMIT", 6), ("ROLLBACK", 1)])
def test_the_callers_transaction_stays_theirs(shop, ending, tables):
    shop.sql("BEGIN")
    shop.sql("INSERT INTO lines VALUES (9, 'z')")
    assert ("z",) in itemsets_of(mine(shop))
    shop.sql(ending)
    assert len(shop.tables()) == tables


def test_load_refuses_what_it_cannot_read(shop):
    with pytest.raises(sqlmine.SqlmineError, match="no result named 'r'"):
        sqlmine.load("r", con=shop.con)
    mine(shop)
    shop.sql("UPDATE r_run SET format_version = 99")
    with pytest.raises(sqlmine.SqlmineError, match="newer sqlmine"):
        sqlmine.load("r", con=shop.con)
