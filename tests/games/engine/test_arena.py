import pytest

from games.engine import BotLevel, Game, Move, Options, Transition, Value, arena, rank

HERE = "tests.games.engine.test_arena"


class Call(Move, frozen=True, tag="call"):
    number: int


class Calls(Value, frozen=True):
    players: int
    numbers: tuple[int, ...] = ()


class CallOptions(Options, frozen=True):
    # The order of play decides, whatever was called.
    first_wins: bool = False


def low(observation, random):
    return Call(0)


def high(observation, random):
    return Call(1)


def erratic(observation, random):
    return random.choice(observation.legal_moves)


def cheat(observation, random):
    return Call(2)


def broken(observation, random):
    raise ZeroDivisionError


class HighestCall(Game):
    slug = name = "highest-call"
    min_players, max_players = 2, 4
    options_type = CallOptions
    bots = tuple(BotLevel(bot.__name__, "", "", (), bot) for bot in (low, high, erratic))

    def setup(self, setup, chance):
        return Transition(Calls(setup.players, (9,) if setup.options.first_wins else ()))

    def to_act(self, state):
        return len(state.numbers) if len(state.numbers) < state.players else None

    def legal_moves(self, state):
        return [Call(0), Call(1)]

    def apply(self, state, move, chance):
        return Transition(Calls(state.players, (*state.numbers, move.number)))

    def view(self, state):
        return state

    def result(self, state):
        return rank(state.numbers) if self.to_act(state) is None else None

    def seating_problem(self, options, players):
        return "Three is a crowd." if options.first_wins and players == 3 else None

    leave = default_move = None


def play(*bots, processes=1, **contest):
    return arena.run(arena.Contest(HighestCall(), bots, **contest), processes=processes)


def test_wins_go_to_the_bot_wherever_it_sits():
    report = play("high", "low", "low", games=30)
    assert [(row.bot, row.seats, row.share) for row in report.standings] == [
        ("high", 1, 1.0),
        ("low", 2, 0.0),
    ]
    assert report.by_seat == pytest.approx([1 / 3] * 3)


def test_rotation_cancels_the_advantage_of_a_seat():
    report = play("high", "low", games=100, options=CallOptions(first_wins=True))
    assert report.by_seat == [1.0, 0.0]
    assert [row.share for row in report.standings] == [0.5, 0.5]


def test_a_shared_win_is_split():
    report = play("high", f"{HERE}:high", "low", games=12)
    assert [row.wins for row in report.standings] == [6, 6, 0]


def test_the_seed_decides_and_the_number_of_processes_does_not():
    first = play("erratic", "high", games=120, seed="a")
    assert play("erratic", "high", games=120, seed="a", processes=2) == first
    assert play("erratic", "high", games=120, seed="b") != first


def test_progress_counts_every_game():
    ticks = []
    arena.run(arena.Contest(HighestCall(), ["low", "high"], games=120), progress=ticks.append)
    assert sum(ticks) == 120
    assert len(ticks) > 1


def test_the_interval_is_wilsons():
    assert arena.wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert arena.wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize(
    ("bots", "contest", "cause"),
    [
        (["low"], {}, "2 to 4 players, not 1"),
        (["low"] * 3, {"options": CallOptions(first_wins=True)}, "Three is a crowd"),
        (["low", "high"], {"games": 0}, "games must be at least 1"),
        (["low", "high"], {"processes": 0}, "processes must be at least 1"),
        (["low", "genius"], {}, "no bot 'genius'. Choose from low, high, erratic"),
        (["low", "no_such_module:bot"], {}, "No module named 'no_such_module'"),
        (["low", f"{HERE}:HERE"], {}, "is not a bot"),
        (["low", f"{HERE}.cheat"], {}, r"cheat' chose Call\(number=2\) in game 1"),
        (["low", f"{HERE}:broken"], {}, "broken' failed in game 1: ZeroDivisionError"),
        (["low", f"{HERE}:broken"], {"processes": 2}, "broken' failed in game 1"),
    ],
)
def test_errors_name_the_cause(bots, contest, cause):
    with pytest.raises(arena.ArenaError, match=cause):
        play(*bots, **contest)
