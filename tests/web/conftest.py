import pytest

from tests.web.cast import Cast, client_of


@pytest.fixture
def cast(db):
    return Cast()


@pytest.fixture
def editor(cast):
    return client_of(cast.editor)


@pytest.fixture
def site_admin(cast):
    return client_of(cast.site_admin)
