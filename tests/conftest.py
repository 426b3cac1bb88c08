import os
import secrets
from pathlib import Path
from urllib.parse import urlparse

import pytest
from hypothesis import HealthCheck, settings

from tests.support import servers
from tests.support.databases import DuckDatabase, PostgresDatabase, SparkDatabase

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=30,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def duck():
    database = DuckDatabase()
    yield database
    assert database.scratch() == []


def require(is_present, what):
    """In CI an absent engine is a failure."""
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def postgres_url():
    require(servers.postgres_programs(), "PostgreSQL's initdb and pg_ctl")
    with servers.postgres_server("fsync=off") as url:
        yield url


@pytest.fixture
def postgres(postgres_url):
    """An ordinary user with a schema of their own."""
    import psycopg

    user = f"analyst_{secrets.token_hex(4)}"
    with psycopg.connect(postgres_url, autocommit=True) as boss:
        boss.execute(f"CREATE USER {user}; GRANT CREATE ON DATABASE postgres TO {user}")
        boss.execute(f"CREATE SCHEMA AUTHORIZATION {user}")
        url = postgres_url.replace("boss", user)
        with psycopg.connect(url, autocommit=True) as con:
            database = PostgresDatabase(con)
            database.url, database.user, database.boss = url, user, boss
            yield database
            assert database.scratch() == []
        boss.execute(f"DROP OWNED BY {user} CASCADE")


@pytest.fixture(scope="session")
def spark_session():
    require(servers.has_spark(), "Java and pyspark (the extra 'spark')")
    with servers.spark_session("local[2]", **servers.SMALL_JOBS) as session:
        yield session


@pytest.fixture
def spark(spark_session):
    schema = f"lab_{secrets.token_hex(4)}"
    spark_session.sql(f"CREATE SCHEMA {schema}")
    spark_session.catalog.setCurrentDatabase(schema)
    database, settings = SparkDatabase(spark_session), spark_session.conf.getAll
    yield database
    assert database.scratch() == []
    assert (
        list(Path(urlparse(spark_session.catalog.getDatabase(schema).locationUri).path).glob("sqlmine_*"))
        == []
    )
    assert spark_session.conf.getAll == settings


@pytest.fixture(params=["duck", pytest.param("postgres", marks=pytest.mark.slow)])
def db(request):
    """The engines on which a query is cheap."""
    return request.getfixturevalue(request.param)


@pytest.fixture(
    params=["duck", *(pytest.param(name, marks=pytest.mark.slow) for name in ("postgres", "spark"))]
)
def every_db(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def iris():
    from sklearn.datasets import load_iris

    return load_iris(as_frame=True).frame.set_axis(["sl", "sw", "pl", "pw", "species"], axis=1)
