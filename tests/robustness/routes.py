"""What each role gets from each route. A name in braces is one of `World.values`.

An outcome is a status, a problem's code, or `to sign in` for a redirect to a sign-in page.
"""

from dataclasses import dataclass
from typing import Any

from not_another_zombie.cards import DEFAULT_BOX
from tests.robustness.world import GUESTS, MEMBERS, PASSWORD, ROLES, STORE, send
from tests.support.players import CARDS, DICE

SIGN_IN = "to sign in"
PLAYERS = ("host", "seated")
STAFF = ("staff", "owner")
HOSTS = ("helper", *STAFF)


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    outcomes: dict[str, Any]
    body: Any

    def __str__(self):
        return f"{self.method} {self.path}"

    def filled(self, values):
        """The path and the body."""
        return self.path.format_map(values), fill(self.body, values)

    def ask(self, person, values):
        path, body = self.filled(values)
        kind = "json" if path.startswith("/api/") else "data"
        return send(person, self.method, path, **{"content" if type(body) is bytes else kind: body})


def fill(body, values):
    if isinstance(body, dict):
        return {name: fill(value, values) for name, value in body.items()}
    return values[body[1:-1]] if isinstance(body, str) and body.startswith("{") else body


def _routes(prefix, *rows):
    return [
        Route(method, prefix + path, outcomes, body[0] if body else None)
        for request, outcomes, *body in rows
        for method, _, path in [request.partition(" ")]
    ]


def only(roles, outcome=200, *, others, anonymous="not_authenticated"):
    return dict.fromkeys(ROLES, others) | {"anonymous": anonymous} | dict.fromkeys(roles, outcome)


def anyone(outcome=200):
    return dict.fromkeys(ROLES, outcome)


def signed_in(outcome=200, *, anonymous="not_authenticated"):
    return anyone(outcome) | {"anonymous": anonymous}


def staff(outcome=200, *, roles=STAFF):
    return only(roles, outcome, others="not_staff")


def hosts(outcome=200):
    return staff(outcome, roles=HOSTS)


def hosts_page(outcome=200, *, roles=HOSTS):
    return only(roles, outcome, others=403, anonymous=SIGN_IN)


def admin(outcome=200):
    return only(STAFF, outcome, others=SIGN_IN, anonymous=SIGN_IN)


def private(missing):
    return only((*PLAYERS, *STAFF), others=missing, anonymous=missing)


TABLE_HOST = only(["host"], others="not_host")
AT_TABLE = only(PLAYERS, others="not_seated")
TO_ACT = AT_TABLE | {"seated": "not_your_turn"}
SIGNED_IN_PAGE = signed_in(anonymous=SIGN_IN)
OWNER = staff(roles=["owner"])

LOGIN = {"username": "owner", "password": PASSWORD}
NEW_LOGIN = {"username": "newcomer", "password": PASSWORD}
NEW_PASSWORD = {"old_password": PASSWORD, "new_password": "battery staple"}
NAME = {"display_name": "Zed"}
NO_DICE = {"green": 0, "yellow": 0, "red": 0}
POSITION = {
    "scores": [3, 5],
    "seat": 0,
    "brains": 0,
    "cup": {"green": 6, "yellow": 4, "red": 3},
    "footsteps": NO_DICE,
    "shotguns": NO_DICE,
}

API = _routes(
    "/api/v1/",
    ("GET schema/", anyone()),
    ("GET docs/", anyone()),
    ("GET store/", anyone()),
    # Accounts
    ("POST auth/guest/", anyone(201), NAME),
    ("POST auth/login/", anyone(), LOGIN),
    ("POST auth/register/", anyone(201), NEW_LOGIN),
    ("POST auth/link/", anyone(), {"token": "{link}"}),
    ("POST auth/logout/", signed_in(204)),
    ("GET me/", signed_in()),
    ("POST me/name/", signed_in(), NAME),
    ("POST me/membership/", only(GUESTS, others="already_member"), LOGIN | {"username": "zed"}),
    ("POST me/password/", only(MEMBERS, others="not_member"), NEW_PASSWORD),
    ("GET me/devices/", signed_in()),
    ("DELETE me/devices/{host_device}/", only(["host"], 204, others="not_found")),
    ("GET people/", staff()),
    ("POST people/", staff(201), {"username": "added", "email": "new@example.com"}),
    ("POST people/{person}/link/", hosts(201)),
    ("POST people/{owner}/link/", OWNER | {"owner": 201}),
    ("POST people/{person}/active/", staff(), {"active": False}),
    ("POST people/{owner}/active/", OWNER | {"owner": "own_account"}, {"active": False}),
    ("POST people/{person}/sign-out/", staff(204)),
    ("POST people/{owner}/sign-out/", OWNER | {"owner": 204}),
    ("GET people/{host}/export/", staff()),
    ("GET people/{owner}/export/", OWNER),
    ("POST people/{person}/erase/", staff(204)),
    ("POST people/{owner}/erase/", OWNER | {"owner": "own_account"}),
    ("POST roster/", staff(), b"username,name\nlisted,Zed\n"),
    # Tables
    ("GET games/", anyone()),
    ("GET reactions/", anyone()),
    ("GET me/tables/", signed_in()),
    ("GET tables/", anyone()),
    ("POST tables/", signed_in(201), {"game": DICE, "options": {"goal": 8}, "turn_seconds": 600}),
    ("GET tables/{private}/", anyone()),
    ("GET tables/{finished}/events/", anyone()),
    ("GET tables/{playing}/hint/", TO_ACT),
    ("POST tables/{waiting}/join/", signed_in()),
    ("POST tables/{playing}/return/", AT_TABLE),
    ("POST tables/{waiting}/companions/", AT_TABLE, {"name": "Zed"}),
    ("POST tables/{waiting}/bots/", TABLE_HOST, {"level": "expert"}),
    ("POST tables/{waiting}/kick/", TABLE_HOST, {"seat": 1}),
    ("POST tables/{waiting}/start/", TABLE_HOST, {"first_seat": 1}),
    ("POST tables/{finished}/rematch/", TABLE_HOST),
    ("POST tables/{finished}/reopen/", TABLE_HOST),
    (
        "POST tables/{playing}/moves/",
        TO_ACT,
        {"version": "{version}", "move": {"type": "roll"}, "key": "k"},
    ),
    ("POST tables/{playing}/reactions/", anyone(204), {"reaction": "haha"}),
    ("POST tables/{playing}/chat/", signed_in(204), {"text": "Hello"}),
    ("POST tables/{waiting}/leave/", signed_in()),
    # History
    ("GET matches/", signed_in()),
    ("GET matches/{playing_match}/", anyone()),
    ("GET matches/{private_match}/", private("not_found")),
    ("GET matches/{private_match}/replay/", private("not_found")),
    ("GET matches/{private_match}/record/", private("not_found")),
    ("GET matches/{private_match}/verification/", private("not_found")),
    ("GET matches/{playing_match}/replay/", anyone("not_finished")),
    ("GET matches/{playing_match}/record/", anyone("not_finished")),
    ("GET matches/{playing_match}/verification/", anyone("not_finished")),
    ("GET matches/{playing_match}/review/", anyone("not_finished")),
    ("GET matches/{finished_match}/review/", anyone()),
    ("GET me/profile/", signed_in()),
    (f"GET leaderboards/{DICE}/", anyone()),
    ("GET exports/matches/", staff()),
    (f"POST games/{DICE}/analysis/", anyone(), {"position": POSITION}),
    # Nights
    ("GET nights/", hosts()),
    ("POST nights/", hosts(201), {"name": "Late", "starts_at": "2030-01-01T19:00:00Z"}),
    ("GET nights/{night}/", anyone()),
    ("POST nights/{night}/check-in/", signed_in(), {"family": "Addams"}),
    ("POST nights/{night}/check-out/", signed_in()),
    ("GET nights/{night}/console/", hosts()),
    ("GET nights/{night}/log/", hosts()),
    ("POST nights/{night}/edit/", hosts(), {"name": "Later", "starts_at": "2030-01-01T19:00"}),
    ("POST nights/{night}/pause/", hosts()),
    ("POST nights/{night}/resume/", hosts()),
    ("POST nights/{night}/end/", hosts()),
    ("POST nights/{night}/reopen/", hosts()),
    ("POST nights/{night}/players/", hosts(), {"name": "Zed"}),
    ("POST nights/{night}/players/{night_player}/check-in/", hosts()),
    ("POST nights/{night}/players/{night_player}/check-out/", hosts()),
    ("POST nights/{night}/players/{night_player}/remove/", hosts()),
    ("POST nights/{night}/players/{night_player}/rename/", hosts(), {"name": "Zed"}),
    ("POST nights/{night}/players/{night_player}/family/", hosts(), {"family": "Addams"}),
    ("POST nights/{night}/players/{night_player}/bot/", hosts()),
    ("POST nights/{night}/players/{night_player}/move-seat/", hosts(), {"holder": None}),
    ("POST nights/{night}/players/{night_player}/sign-in-link/", hosts(201)),
    ("POST nights/{draft}/rounds/", hosts(201), {"game": CARDS, "start": False, "table_size": 3}),
    ("POST nights/{draft}/rounds/1/start/", hosts()),
    ("POST nights/{draft}/rounds/1/move/", hosts(), {"player": "{draft_player}", "table": 1}),
    ("POST nights/{draft}/rounds/1/discard/", hosts()),
    ("POST nights/{night}/rounds/1/end/", hosts()),
    ("POST nights/{night}/tables/{night_table}/void/", hosts(), {"reason": "Spilt tea"}),
    ("GET nights/{night}/exports/standings/", hosts()),
    ("GET nights/{night}/exports/attendance/", hosts()),
)

NIGHT = {"name": "Late", "starts_at": "2030-01-01T19:00", "listed": "on"}
TABLE = {"name": "Zed", "max_players": 4, "turn_seconds": 600, "option-goal": 8}
ROUND = {"number": 2, "game": DICE, f"{DICE}-goal": 8, "table_size": 3, "finalists": ""}

PAGES = _routes(
    "/",
    ("GET healthz", anyone()),
    # The table test runs in a process with no writer and no scheduler.
    ("GET readyz", anyone(503)),
    ("GET metrics", anyone("not_authenticated")),
    ("GET jsi18n/", anyone()),
    ("GET store/logo/old.webp", anyone(302)),
    # Accounts
    ("GET account/", SIGNED_IN_PAGE),
    ("POST account/", signed_in(302, anonymous=SIGN_IN), NAME),
    ("GET account/sign-in/", anyone()),
    ("POST account/sign-in/", anyone(302), LOGIN | {"next": "/rules/"}),
    ("POST account/sign-out/", anyone(302)),
    ("GET account/register/", only(MEMBERS, 302, others=200, anonymous=200)),
    ("POST account/register/", anyone(302), NEW_LOGIN | NAME),
    ("GET account/password/", only(MEMBERS, others=302, anonymous=SIGN_IN)),
    ("POST account/password/", signed_in(302, anonymous=SIGN_IN), NEW_PASSWORD),
    ("POST account/devices/{host_device}/revoke/", only(["host"], 302, others=404, anonymous=401)),
    ("GET account/link/{link}/", anyone()),
    ("POST account/link/{link}/", anyone(302)),
    # Tables
    ("GET ", anyone()),
    ("GET join/?code={private}", anyone(302)),
    (f"GET new/{DICE}/", anyone()),
    (f"POST new/{DICE}/", anyone(302), TABLE),
    (f"POST play/{CARDS}/", anyone(302), {"level": "expert"}),
    ("GET t/{private}/", anyone()),
    ("POST t/{waiting}/", anyone(302), {"name": "Zed"}),
    ("GET t/{private}/tv/", anyone()),
    ("GET rules/", anyone()),
    (f"GET rules/{CARDS}/", anyone()),
    (f"GET rules/{DICE}/calculator/", anyone()),
    # History
    ("GET history/", SIGNED_IN_PAGE),
    ("GET history/store/", anyone()),
    ("GET history/export/", hosts_page(roles=STAFF)),
    ("GET matches/{private_match}/", private(404)),
    ("GET matches/{private_match}/verify/", private(404)),
    ("GET matches/{finished_match}/review/", anyone()),
    ("GET profile/", SIGNED_IN_PAGE),
    ("GET leaderboard/", anyone()),
    ("GET leaderboard/embed/", anyone()),
    # Nights
    ("GET nights/", hosts_page()),
    ("POST nights/", hosts_page(302), NIGHT),
    ("GET n/{night}/", anyone()),
    ("POST n/{night}/", anyone(302), {"name": "Zed", "family": "Addams"}),
    ("GET n/{night}/poster/", anyone()),
    ("GET n/{night}/tv/", anyone()),
    ("GET n/{night}/console/", hosts_page()),
    ("POST n/{draft}/console/", hosts_page(302), ROUND),
    ("GET n/{night}/edit/", hosts_page()),
    ("POST n/{night}/edit/", hosts_page(302), NIGHT),
    ("GET n/{night}/log/", hosts_page()),
)


def _model(path, row, *, listed=200, add=403, delete=403):
    """The pages that Django's admin has for every model."""
    return [
        (f"GET {path}/", admin(listed)),
        (f"GET {path}/add/", admin(add)),
        (f"GET {path}/{row}/", admin(302)),
        (f"GET {path}/{row}/change/", admin()),
        (f"GET {path}/{row}/history/", admin()),
        (f"GET {path}/{row}/delete/", admin(delete)),
    ]


def _action(name, row):
    return {"action": name, "_selected_action": row, "index": 0, "select_across": 0}


OWNERS_ONLY = admin() | {"staff": 403}
PERSON = {"username": "newcomer", "email": "new@example.com", **NAME}
PASSWORDS = {"password1": PASSWORD, "password2": PASSWORD}
SEASON = {"name": "Winter", "starts_on": "2020-12-01"}
SURE = {"post": "yes"}

ADMIN = _routes(
    "/admin/",
    ("GET ", admin()),
    ("GET login/", only(STAFF, 302, others=200, anonymous=200)),
    ("POST login/", anyone(302), LOGIN | {"next": "/admin/"}),
    ("POST logout/", admin() | dict.fromkeys(set(ROLES) - set(STAFF), 302)),
    ("GET password_change/", admin(302)),
    ("GET password_change/done/", admin()),
    ("GET autocomplete/", admin(403)),
    ("GET jsi18n/", admin()),
    ("GET r/{night_type}/{night_row}/", admin(302)),
    ("GET accounts/", admin()),
    ("GET nowhere/", admin(404)),
    *_model("store/store", 1, listed=302),
    ("POST store/store/1/change/", admin(302), STORE),
    *_model("accounts/user", "{host}", add=200, delete=200),
    ("POST accounts/user/", admin(302), _action("deactivate", "{person}")),
    ("POST accounts/user/add/", admin(302), PERSON | PASSWORDS),
    ("POST accounts/user/{host}/change/", admin(302), PERSON),
    ("POST accounts/user/{owner}/change/", OWNERS_ONLY | {"owner": 302}, PERSON),
    ("POST accounts/user/{person}/delete/", admin(302), SURE),
    ("POST accounts/user/{owner}/delete/", admin(403), SURE),
    ("POST accounts/user/{host}/password/", admin(302), PASSWORDS | {"usable_password": "true"}),
    ("POST accounts/user/{owner}/password/", OWNERS_ONLY | {"owner": 302}, PASSWORDS),
    ("GET accounts/user/import/", admin()),
    ("POST accounts/user/import/", admin(), {"roster": "unsigned"}),
    ("POST accounts/user/codes/", admin(), {"people": "{person}"}),
    ("POST accounts/user/{person}/link/", admin()),
    ("POST accounts/user/{owner}/link/", OWNERS_ONLY),
    ("POST accounts/user/{person}/sign-out/", admin(302)),
    ("POST accounts/user/{person}/sign-out/{device}/", admin(302)),
    ("GET accounts/user/{host}/export/", admin()),
    ("GET accounts/user/{owner}/export/", OWNERS_ONLY),
    *_model("tables/table", "{table_row}"),
    ("POST tables/table/", admin(302), _action("close", "{table_row}")),
    *_model("history/match", "{match_row}"),
    ("POST history/match/", admin(302), _action("void", "{match_row}")),
    *_model("history/season", "{season_row}", add=200, delete=200),
    ("POST history/season/", admin(302), _action("delete_selected", "{season_row}") | SURE),
    ("POST history/season/add/", admin(302), SEASON),
    ("POST history/season/{season_row}/change/", admin(302), SEASON),
    *_model("nights/night", "{night_row}"),
    *_model("not_another_zombie/box", 1, delete=200),
    ("POST not_another_zombie/box/1/change/", admin(302), DEFAULT_BOX.counts()),
)

# The type of a socket's first message, or `refused`; then the answer to each message in turn.
SOCKETS = {
    "tables/{playing}/": (
        anyone("snapshot"),
        ({"type": "react", "reaction": "haha"}, anyone("reaction")),
        ({"type": "chat", "text": "Hello"}, signed_in("chat")),
        (
            {"type": "move", "version": "{version}", "move": {"type": "roll"}},
            TO_ACT | {"host": "update"},
        ),
        ({"type": "auth", "token": "wrong"}, anyone("not_authenticated")),
    ),
    "lobby/": (anyone("lobby"), ({"type": "react", "reaction": "haha"}, anyone("invalid"))),
    "nights/{night}/": (
        anyone("night"),
        ({"type": "react", "reaction": "haha"}, anyone("invalid")),
        ({"type": "auth", "token": "wrong"}, anyone("not_authenticated")),
    ),
    "nowhere/": (anyone("refused"),),
}
