"""A client hard-codes no die or card."""

import pytest

from not_another_zombie.cards import CARDS as CARD_IDS
from tests.support.players import CARDS, DICE, ok, refusal, started
from zombie_dice.dice import SIDES


@pytest.mark.parametrize(
    ("game", "faces"), [(DICE, SIDES), (CARDS, dict.fromkeys(CARD_IDS, ())), ("grave-digger", {})]
)
def test_every_piece_has_a_name_a_text_and_a_picture_of_its_own(server, game, faces):
    reader = server.anonymous()
    details = ok(reader.get(f"games/{game}/"))
    pieces = details.pop("pieces")
    assert details in ok(reader.get("games/"))["results"]
    assert {piece["id"]: {face["id"] for face in piece["faces"]} for piece in pieces} == {
        piece: set(sides) for piece, sides in faces.items()
    }
    shown = [each for piece in pieces for each in (piece, *piece["faces"])]
    pictures = set()
    for each in shown:
        assert each["name"]
        assert each["text"].endswith(".")
        picture = reader.http.get(each["image_url"])
        assert (picture.status_code, picture.headers["content-type"]) == (200, "image/png")
        pictures.add(picture.content)
    assert len(pictures) == len(shown)


def test_an_unknown_game_is_not_found(api):
    assert refusal(api.anonymous().get("games/chess/")) == (404, "not_found")


def test_anyone_can_list_the_stores_public_matches(api):
    players = api.guests(2)
    codes = [started(players, visibility=visibility) for visibility in ("public", "private")]
    for reader in (api.anonymous(), players[0]):
        listed = ok(reader.get("matches/", scope="store"))["results"]
        assert [match["table"] for match in listed] == codes[:1]
    assert api.anonymous().get("matches/").status_code == 401
