import pytest

from tests.browser.lab import start_lab


@pytest.fixture(scope="session")
def lab():
    with start_lab() as lab:
        yield lab
