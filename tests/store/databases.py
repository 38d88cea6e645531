"""A fixture that runs a test on each database."""

import os
import secrets

import pytest
from sqlalchemy import make_url

from modiste.store.engines import postgres_engine

POSTGRES = os.environ.get("MODISTE_TEST_DATABASE_URL")  # now, before the tests' environment is cleared


@pytest.fixture
def postgres_url():
    """Of an empty schema of the test's own."""
    if not POSTGRES:
        pytest.skip("PostgreSQL: set MODISTE_TEST_DATABASE_URL to what .ci/postgres prints")
    engine, schema = postgres_engine(POSTGRES), f"test_{secrets.token_hex(6)}"
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
        url = make_url(POSTGRES).update_query_dict({"options": f"-csearch_path={schema}"})
        yield url.render_as_string(hide_password=False)
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    return request.getfixturevalue("postgres_url") if request.param == "postgresql" else None
