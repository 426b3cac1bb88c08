import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import sqlmine
from tests.conftest import require
from tests.support import servers
from tests.support.baskets import LONG, brute_itemsets, itemsets_of, lines
from tests.support.faults import failing_at, refused_at
from tests.support.public_data import ROOT

pytestmark = pytest.mark.slow


def mine(spark, baskets, into="r"):
    data = spark.con.createDataFrame(lines(baskets), "basket INT, item STRING")
    return sqlmine.frequent_itemsets(data, con=spark.con, into=into, **LONG, max_length=1)


def write(con, label):
    """The quickest run that publishes several tables."""
    return sqlmine.rule_set(con=con, into="r", target="y", rules=f"n = 1 => {label}")


def label_in(con):
    (label,) = set(sqlmine.load("r", con=con).rules.prediction)
    return label


def test_faults_before_and_during_publishing(spark):
    mine(spark, ["a"])
    with failing_at("gather_baskets", KeyboardInterrupt), pytest.raises(KeyboardInterrupt):
        mine(spark, ["b"])
    assert itemsets_of(sqlmine.load("r", con=spark.con)) == {("a",): 1}
    write(spark.con, "a")
    with failing_at(None, OSError) as steps:
        write(spark.con, "a")
    renames, tables = [n for n, step in enumerate(steps) if step == "publish"], spark.tables()
    for moment in (renames[0], renames[3], renames[-1]):
        with failing_at(moment, OSError), pytest.raises(OSError, match="injected"):
            write(spark.con, "b")
        assert (label_in(spark.con), spark.tables()) == ("a", tables)
    with refused_at("drop"), pytest.raises(sqlmine.QueryError, match="injected"):
        write(spark.con, "c")
    assert (label_in(spark.con), spark.tables()) == ("c", tables)


def test_a_kill_while_publishing_is_noticed(spark):
    write(spark.con, "a")
    spark.sql("DROP TABLE r_run")
    with pytest.raises(sqlmine.SqlmineError, match="half-published"):
        sqlmine.load("r", con=spark.con)
    write(spark.con, "b")
    assert label_in(spark.con) == "b"


def test_names_that_are_taken_or_impossible(spark):
    spark.sql("CREATE TABLE R_Levels AS SELECT 1 AS mine")
    with pytest.raises(sqlmine.SqlmineError, match="will not be replaced"):
        mine(spark, ["a"])
    with pytest.raises(sqlmine.SqlmineError, match="letters, digits"):
        mine(spark, ["a"], into="my result")
    assert spark.tables() == ["r_levels"]


def in_a_process_of_its_own(function, *arguments):
    """A process has one JVM, and the other tests need theirs."""
    require(servers.has_spark(), "Java and pyspark (the extra 'spark')")
    code = f"import sys; from {__name__} import {function.__name__} as run; run(*sys.argv[1:])"
    return subprocess.check_output([sys.executable, "-c", code, *arguments], cwd=ROOT, text=True)


def on_a_cluster_through_connect(client):
    """Two executor processes, reached by an sc:// URL."""
    port, baskets = servers.free_port(), ["ab", "ab", "c"]
    quick_start = servers.SMALL_JOBS["spark.driver.extraJavaOptions"]
    settings = {f"spark.{part}.extraJavaOptions": quick_start for part in ("driver", "executor")}
    settings |= servers.connect_server_settings(port)
    with servers.spark_session("local-cluster[2,1,1024]", **settings) as session:
        session.createDataFrame(lines(baskets), "basket INT, item STRING").write.saveAsTable("lines")
        line = f"itemsets lines --db sc://127.0.0.1:{port} --into r --basket basket --item item"
        subprocess.run([client, "-m", "sqlmine", *line.split()], check=True)
        assert itemsets_of(sqlmine.load("r", con=session)) == brute_itemsets(baskets, 1)
        print("executors and driver:", session._jsc.sc().getExecutorMemoryStatus().size())


def test_a_cluster_through_connect():
    """SQLMINE_SPARK_CLIENT names a Python that has pyspark-client, and so no JVM, to send the job from."""
    client = os.environ.get("SQLMINE_SPARK_CLIENT", sys.executable)
    assert "executors and driver: 3" in in_a_process_of_its_own(on_a_cluster_through_connect, client)


def a_script_run_twice(folder):
    """Each session has a new catalog, and the same warehouse. The second one's cannot rename."""
    settings = {"spark.sql.warehouse.dir": f"{folder}/warehouse", "spark.driver.extraClassPath": folder}
    settings |= servers.SMALL_JOBS
    with servers.spark_session("local[2]", **settings) as session:
        session.sql("CREATE TABLE theirs AS SELECT 1 AS n")
        write(session, "a").predict("theirs", into="scored")
    settings["spark.sql.extensions"] = "NoRename"
    with servers.spark_session("local[2]", **settings) as session:
        write(session, "b")
        model = write(session, "c")
        with pytest.raises(Exception, match="Cannot rename"):
            session.sql("ALTER TABLE r_run RENAME TO other")
        with (
            failing_at("predict", OSError),
            pytest.raises(sqlmine.SqlmineError, match="folder 'theirs' exists"),
        ):
            model.predict("SELECT 1 AS n", into="theirs")
        with pytest.raises(sqlmine.SqlmineError, match="reads 'scored'"):
            model.predict(session.read.parquet(f"{folder}/warehouse/scored").select("n"), into="scored")
        print(label_in(session), *model.predict("SELECT 1 AS n", into="scored").df().prediction)


def test_a_local_script_run_twice_and_a_catalog_that_cannot_rename(tmp_path):
    require(servers.has_spark() and shutil.which("javac"), "pyspark and a Java compiler")
    jars = Path(pytest.importorskip("pyspark").__path__[0], "jars", "*")
    restriction = ROOT / "tests" / "support" / "NoRename.java"
    subprocess.run(["javac", "-proc:none", "-cp", jars, "-d", tmp_path, restriction], check=True)
    assert in_a_process_of_its_own(a_script_run_twice, tmp_path).split()[-2:] == ["c", "c"]
    folders = sorted(path.name for path in (tmp_path / "warehouse").iterdir())
    assert folders == ["r_conditions", "r_rules", "r_run", "scored", "theirs"]
