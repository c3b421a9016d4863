"""The store's own deck: from the admin to the table and the rules page."""

import pytest
from django.db import IntegrityError
from django.urls import reverse

from not_another_zombie.cards import CARDS as KINDS
from not_another_zombie.cards import DEFAULT_BOX, box_problem
from not_another_zombie.models import Box
from tests.support.players import CARDS, ok, play_out, started

NOTHING = dict.fromkeys(KINDS, 0)
HORDE = NOTHING | {"zombie": 12, "weapon": 3, "trade": 3}
WRONG_BOXES = [
    HORDE | {"trade": 4},
    HORDE | {"weapon": 2, "trade": 4},
    HORDE | {"zombie": 13, "trade": 2},
    HORDE | {"zombie": 0, "trade": 15},
]
ADD = reverse("admin:not_another_zombie_box_add")
RULES = f"/rules/{CARDS}/"


def test_ruling_1_a_match_keeps_the_deck_that_it_began_with(api, admin_client):
    players = api.guests(4)
    earlier = started(players, CARDS)
    assert admin_client.post(ADD, HORDE).status_code == 302
    later = started(players, CARDS)
    assert play_out(players, earlier)["view"]["deck"] == DEFAULT_BOX.counts()
    assert play_out(players, later)["view"]["deck"] == HORDE
    Box.objects.all().delete()
    assert players[0].do(later, "rematch")["view"]["deck"] == DEFAULT_BOX.counts()


@pytest.mark.parametrize("box", WRONG_BOXES)
def test_the_admin_and_the_database_refuse_what_the_rules_refuse(admin_client, box):
    page = admin_client.post(ADD, box)
    assert list(page.context["adminform"].form.non_field_errors()) == [box_problem(box)]
    with pytest.raises(IntegrityError):
        Box.objects.create(**box)


@pytest.mark.parametrize("count", ["", "-1", "lots", "32767", "9" * 30])
def test_the_admin_names_the_field_with_a_bad_count(admin_client, count):
    page = admin_client.post(ADD, HORDE | {"skip": count})
    assert list(page.context["adminform"].form.errors) == ["skip"]


def test_there_is_only_one_box(admin_client):
    Box.objects.create()
    assert admin_client.get(ADD).status_code == 403


def test_the_rules_page_shows_the_stores_deck_and_its_odds(client, db):
    default = client.get(RULES).text
    assert "our default deck" in default
    assert '<td class="num">14%</td>' in default
    Box.objects.create(**HORDE)
    own = client.get(RULES).text
    assert "own box" in own
    assert "12 cards" in own
    assert '<td class="num">100%</td>' in own


def test_a_practice_table_gives_a_hint_with_its_reason(api):
    players = api.guests(2)
    code = started(players, CARDS, practice=True)
    hint = ok(players[0].get(f"tables/{code}/hint/"))
    assert (hint["move"], hint["reason"]) == (
        {"type": "draw"},
        "The chance of a zombie is 14%.",
    )
