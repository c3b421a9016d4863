import pytest


@pytest.fixture(scope="session")
def helper(server):
    """A host without admin rights, whose password is `correct horse`."""
    return server.member("night-helper", is_helper=True, display_name="Hana")
