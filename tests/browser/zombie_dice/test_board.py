"""The Zombie Dice board and rules page, in positions that chance would rarely bring."""

import json
import re
from random import Random

import pytest
from playwright.sync_api import expect

from games.engine import Chance, codec
from tests.support.boards import NAMES, check_playable, mount, open_without_its_script, show
from tests.support.browser import check_page, check_tv, cut_names, screenshot
from tests.support.players import DICE
from tests.zombie_dice.scripted import HORDE, Match
from zombie_dice.dice import SIDES
from zombie_dice.events import EVENT_TYPES, MoveLimitReached
from zombie_dice.game import GAME
from zombie_dice.moves import STOP

ANA, BEN = NAMES[:2]
GREEN_BRAINS = "green brain, green brain, green brain"


def table_of(match, seated=True):
    you = {"seat": match.to_act, "legal_moves": [{"type": move} for move in match.moves]}
    return {
        "status": "playing",
        "seats": [
            {"seat": s, "name": NAMES[s], "kind": "human"} for s in range(match.state.players)
        ],
        "view": match.view,
        "you": you if seated else None,
    }


@pytest.fixture
def open_board(devices, server):
    def opened(match, mode="play", **options):
        page, end = (devices.tv(), "tv/") if mode == "tv" else (devices.phone(**options), "")
        open_without_its_script(page, server, DICE, end)
        return mount(page, "zombie_dice", mode, table_of(match, seated=mode == "play"))

    return opened


def busiest_turn(players, **options):
    match = Match(players, expansions=HORDE, **options)
    match.roll(GREEN_BRAINS).roll("green brain, green brain, red brain")
    match.roll("yellow brain, yellow brain, red brain").roll(
        "red brain, hunk double_brain, hottie brain"
    )
    match.stop().bust().roll("santa helmet, hunk double_brain, green brain").roll(GREEN_BRAINS)
    match.bus("red footsteps, yellow brain, bus brain_shotgun")
    return match.bus("hottie footsteps, red shotgun, bus dead_end")


def test_the_busiest_boards_fit_a_phone_and_the_tv(open_board):
    phone, tv = open_board(Match()), open_board(Match(), "tv")
    for players, teams in [(3, False), (6, False), (12, False), (6, True), (12, True)]:
        match, name = busiest_turn(players, teams=teams), f"dice-{players}{'-teams' * teams}"
        show(phone, table_of(match))
        show(tv, table_of(match, seated=False))
        aim = "win" if len(match.view["to_play"]) == 1 else "lead"
        expect(tv.locator(".phase")).to_have_text(f"Last round! {NAMES[2]} needs 14 to {aim}")
        expect(tv.locator(".lane-needs")).to_have_count(len(match.view["to_play"]))
        expect(tv.locator(".effects li")).to_have_text(["4 to bust", "On the bus", "1 aside"])
        check_playable(phone, name)
        assert cut_names(tv) == []
        if players != 6:
            check_page(phone, f"{name}-phone")
            check_tv(tv, f"{name}-tv")

    for name in ("Stay on", "Get off", "Stop"):
        phone.get_by_role("button", name=name).click()
    assert [move["type"] for move in phone.evaluate("sent")] == ["bus", "roll", "stop"]

    show(phone, table_of(Match(show_odds=False)))
    expect(phone.get_by_role("button", name="Stop")).to_be_focused()
    expect(phone.get_by_role("button", name="Bus")).to_have_count(0)
    expect(phone.locator(".odds")).to_have_count(0)
    expect(phone.locator(".cup li")).to_have_text(["Green 6", "Yellow 4", "Red 3"])

    for name, match in {"first": Match(), "bust": Match().bust(), "safe": Match().bank(2)}.items():
        show(phone, table_of(match))
        check_playable(phone, f"dice-{name}")

    over = table_of(Match(3, scores=[12, 0, 0], ending="sudden_death").bank(1), seated=False)
    over["seats"][0] |= {"outcome": "won", "avatar": 20}
    show(tv, over)
    expect(tv.locator(".lane.seat-20").get_by_role("img", name="Won")).to_be_visible()
    over["seats"][0] |= {"outcome": "lost", "played_for": True}
    show(tv, over)
    expect(tv.get_by_role("img", name="Won")).to_have_count(0)


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_bust_is_shown_step_by_step_and_its_roll_stays_up(open_board, motion):
    match = Match().roll("green brain, red shotgun, red shotgun")
    page = open_board(match, reduced_motion=motion)
    match.roll("green brain, yellow footsteps, yellow shotgun")
    pictures, played = page.evaluate(
        """async (update) => {
            const pictures = new Set(), played = new Set();
            const text = (selector) => document.querySelector(selector)?.textContent;
            const parts = [".up .player-name", ".felt-caption", ".tray-shotgun b", ".stamp"];
            new MutationObserver(() => {
                pictures.add(parts.map(text).filter(Boolean).join(" | "));
                for (const { animationName } of document.getAnimations()) played.add(animationName);
            }).observe(document.body, { childList: true, subtree: true });
            await stage.push(...update);
            return [[...pictures], [...played]];
        }""",
        [table_of(match), match.events],
    )
    assert pictures == [
        f"{ANA} | {ANA} rolls | 2/3",
        f"{ANA} | {ANA} rolls | 3/3",
        f"{ANA} | {ANA} drops 2 brains | 3/3 | Bust!",
        f"{BEN} | {ANA} drops 2 brains | 0/3 | Bust!",
    ]
    expect(page.locator(".felt").get_by_role("img", name="Yellow: a shotgun")).to_be_visible()
    assert set(played) >= {"tumble", "sort", "stamp"} if motion == "no-preference" else not played


def test_a_tiebreak_is_announced_with_what_each_player_needs(open_board):
    match = Match(3, scores=[12, 0, 12]).bank(1).bust()
    match.roll("green brain, red shotgun, red shotgun")
    page = open_board(match)
    expect(page.locator(".phase")).to_have_text(f"Last round! {NAMES[2]} needs 2 to win")
    match.stop()
    page.clock.install()
    page.clock.pause_at("2100-01-01")
    page.evaluate("(update) => { stage.push(...update) }", [table_of(match), match.events])
    expect(page.locator(".stamp")).to_have_text("Safe!")
    page.clock.run_for(1000)
    expect(page.locator(".splash")).to_have_text("Tiebreak!")
    expect(page.locator(".lane-needs")).to_have_text(["needs 1", "needs 1"])
    screenshot(page, "dice-tiebreak")


def horde_steps():
    """Seeded reckless play: the view before each move, its events, and the view after."""
    random, match = Random(3), Match(3, goal=50, expansions=HORDE)
    for step in range(900):
        before = match.view
        moves = [move for move in GAME.legal_moves(match.state) if move != STOP]
        match.move(random.choice(moves), Chance("board", step))
        yield before, match.events, match.view


def test_the_dice_in_mid_animation_lie_where_the_server_then_says(open_board):
    steps = [
        (before, events[0], after) for before, events, after in horde_steps() if len(events) == 1
    ]
    assert all(any(key in event for _, event, _ in steps) for key in ("refilled", "rescued", "bus"))
    page = open_board(Match())
    drawn = page.evaluate(
        """async (json) => {
            const { withRoll } = await import("/static/zombie_dice/motion.js");
            return JSON.stringify(JSON.parse(json).map(([view, event]) => withRoll(view, event)));
        }""",
        json.dumps(steps),
    )
    fields = ("cup", "footsteps", "brain_dice", "shotguns", "set_aside", "shotgun_limit")
    for view, (_, _, after) in zip(json.loads(drawn), steps, strict=True):
        assert [view[field] for field in fields] == [after[field] for field in fields]


def test_every_event_and_face_has_words_and_a_picture(open_board):
    tied = Match(4, scores=[12, 12, 12, 0], tiebreak="roll_off").bank(1).leave(0).bank(1).bank(1)
    events = [event for _, step, _ in horde_steps() for event in step]
    events += codec.to_json_value([*tied.leave(3).bust().log, MoveLimitReached()])
    assert {event["type"] for event in events} == {k.__struct_config__.tag for k in EVENT_TYPES}
    faces = {face for sides in SIDES.values() for face in sides}
    assert {die["face"] for event in events for die in event.get("dice", ())} == faces

    page = open_board(Match())
    lines = page.evaluate(
        """async ([json, table]) => {
            const { narrator } = await import("/static/games/js/narrator.js");
            const tell = narrator(board, () => table);
            return JSON.parse(json).map((event) => tell(event).map(({ text }) => text).join(" "));
        }""",
        [json.dumps(events), table_of(Match(4))],
    )
    assert [line for line in lines if not line or re.search(r"undefined|%\(|NaN", line)] == []
    assert f"Last round! {ANA} has 13. Still to play: {BEN}, " in " ".join(lines)
    art = page.request.get("/static/zombie_dice/art.svg").text()
    assert set(re.findall(r'<symbol id="(\w+)"', art)) >= faces | set(SIDES)


def test_the_guide_follows_a_first_turn(open_board):
    match = Match()
    page = open_board(match)

    def tip(moves, seat=0):
        table = table_of(match)
        if match.to_act != seat:
            table["you"] = {"seat": seat, "legal_moves": []}
        return page.evaluate("([table, moves]) => board.guide(table, { moves })", [table, moves])

    assert "Tap Roll" in tip(0)["text"]
    assert tip(0, seat=1) is None
    match.roll(GREEN_BRAINS)
    assert "Footsteps roll again" in tip(1)["text"]
    match.roll("green brain, red shotgun, red shotgun")
    assert "One more shotgun" in tip(2)["text"]
    match.stop()
    assert tip(3) == {
        "text": "Banked! Those brains are yours for good. Race the others to 13.",
        "last": True,
    }


def test_the_rules_page_shows_the_engines_odds(devices):
    page = devices.phone()
    page.goto("/rules/zombie-dice/")
    odds = page.locator("#odds")
    expect(odds).to_contain_text("29 brains, 26 footsteps and 23 shotguns")
    expect(odds).to_contain_text("66.7%")
    expect(odds.get_by_role("row", name="Red Red Red")).to_contain_text("87.5%")
    expect(page.locator("#rulings li")).to_have_count(8)
    expect(page.locator("#teaching li")).to_have_count(5)
    check_page(page, "dice-rules")
