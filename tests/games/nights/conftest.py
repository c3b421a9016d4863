import pytest

from tests.support.nights import Evening


@pytest.fixture
def helper(api):
    return api.member("hana", is_helper=True, display_name="Hana")


@pytest.fixture
def night(api, helper):
    """Run by a helper, who has no admin rights."""
    return Evening(helper, api.guest)
