import pytest


@pytest.fixture(scope="module")
def remote(request, tmp_path_factory):
    """The browser that the test names, started once for the module."""
    with request.param(tmp_path_factory.mktemp("browser")) as browser:
        browser.open()
        yield browser
