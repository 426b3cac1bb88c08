import subprocess
import sys

import pytest

import sqlmine
from tests.conftest import require
from tests.support import servers
from tests.support.baskets import LONG, brute_itemsets, itemsets_of, lines
from tests.support.faults import failing_at
from tests.support.public_data import ROOT

pytestmark = pytest.mark.slow


def mine(spark, baskets, into="r"):
    data = spark.con.createDataFrame(lines(baskets), "basket INT, item STRING")
    return sqlmine.frequent_itemsets(data, con=spark.con, into=into, **LONG, max_length=1)


def test_faults_before_and_during_publishing(spark):
    mine(spark, ["a"])
    with failing_at("gather_baskets", KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        mine(spark, ["b"])
    assert itemsets_of(sqlmine.load("r", con=spark.con)) == {("a",): 1}
    with failing_at("publish", OSError), pytest.raises(OSError, match="injected"):
        mine(spark, ["b"])
    with pytest.raises(sqlmine.SqlmineError, match="half-published"):
        sqlmine.load("r", con=spark.con)
    mine(spark, ["c"])
    assert itemsets_of(sqlmine.load("r", con=spark.con)) == {("c",): 1}


def test_names_that_are_taken_or_impossible(spark):
    spark.sql("CREATE TABLE R_Levels AS SELECT 1 AS mine")
    with pytest.raises(sqlmine.SqlmineError, match="will not be replaced"):
        mine(spark, ["a"])
    with pytest.raises(sqlmine.SqlmineError, match="letters, digits"):
        mine(spark, ["a"], into="my result")
    assert spark.tables() == ["r_levels"]


def on_a_cluster_through_connect():
    """Two executor processes, reached by an sc:// URL."""
    port, baskets = servers.free_port(), ["ab", "ab", "c"]
    with servers.spark_session("local-cluster[2,1,1024]", **servers.connect_server_settings(port)) as session:
        session.createDataFrame(lines(baskets), "basket INT, item STRING").write.saveAsTable("lines")
        with sqlmine.frequent_itemsets("lines", con=f"sc://127.0.0.1:{port}", into="r", **LONG) as result:
            assert itemsets_of(result) == brute_itemsets(baskets, 1)
        assert itemsets_of(sqlmine.load("r", con=session)) == brute_itemsets(baskets, 1)
        print("executors and driver:", session._jsc.sc().getExecutorMemoryStatus().size())


def test_a_cluster_through_connect():
    require(servers.has_spark(), "Java and pyspark (the extra 'spark')")
    # A process has one JVM, and the other tests need theirs.
    code = f"from {__name__} import on_a_cluster_through_connect as run; run()"
    assert "executors and driver: 3" in subprocess.check_output(
        [sys.executable, "-c", code], cwd=ROOT, text=True
    )
