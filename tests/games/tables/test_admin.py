import pytest

from games.tables import selectors
from tests.support.players import CARDS, started

TABLES = "/admin/tables/table/"


@pytest.fixture
def table(api):
    return selectors.get_table(started(api.guests(2), CARDS))


def test_staff_see_a_table_but_not_its_seed(admin_client, table):
    row = selectors.public_tables().get()
    for page in (f"{TABLES}?status=playing", f"{TABLES}{row.pk}/change/"):
        html = admin_client.get(page).text
        assert "Player 0, Player 1" in html
        assert table.seed not in html


def test_the_seed_cannot_be_spelled_out_with_filters(admin_client, table):
    assert admin_client.get(TABLES, {"state__contains": table.seed[:8]}).status_code == 400


def test_staff_close_a_table(admin_client, table):
    row = selectors.public_tables().get()
    admin_client.post(TABLES, {"action": "close", "_selected_action": row.pk})
    assert selectors.get_table(table.code).status == "closed"
