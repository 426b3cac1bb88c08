import pytest
from hypothesis import HealthCheck, settings

from tests.support.databases import DuckDatabase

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


@pytest.fixture(params=["duck"])
def db(request):
    return request.getfixturevalue(request.param)
