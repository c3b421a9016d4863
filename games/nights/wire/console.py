"""What a host is told, beyond the night that everyone reads."""

from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext
from msgspec.structs import asdict

from games.accounts.access import privacy
from games.accounts.models import User
from games.nights.decide.state import STAYING, NightState, Table
from games.nights.models import Night
from games.nights.wire import audit, readings, shapes, snapshots

ACTS_SHOWN = 30


def describe(night: Night, host: User) -> shapes.NightConsole:
    # The log is read first, so that it tells of no act that the rest does not show.
    log = audit.describe(audit.entries(night)[:ACTS_SHOWN])
    rendering = readings.current(night.code)
    state = rendering.state
    here = {each.user_id for each in state.attendees if each.status in STAYING}
    expected = {pk: shown for pk, shown in rendering.sign_ups.items() if pk not in here}
    # Most players are guests with no real name, whose accounts need not be read.
    named = Q(pk__in=night.attendees.values("user")) & ~Q(real_name="")
    users = User.objects.filter(named | Q(pk__in=expected)).in_bulk()
    is_on = not (state.night.ended_at or state.is_forgotten(timezone.now()))
    players, nameless = [], User()
    for attendee in state.attendees:
        user, shown = users.get(attendee.user_id, nameless), rendering.player(attendee)
        # A helper could otherwise check any member in, only to read their name.
        at_night = is_on and not attendee.unverified
        shown.real_name = privacy.real_name(user, reader=host, at_night=at_night)
        players.append(shown)
    return shapes.NightConsole(
        night=rendering.whole(host.pk),
        players=players,
        rounds=[snapshots.describe_round(r, state.tables_of(r)) for r in state.rounds.values()],
        tables=rendering.all_tables,
        log=log,
        expected=[
            shapes.NightGuest(**asdict(shown), user_id=pk, name=users[pk].display_name)
            for pk, shown in expected.items()
        ],
        place_requests=list(rendering.place_requests.values()),
        failures=[_failure(state, t) for t in state.round_tables_in_play if t.failed_at],
    )


def _failure(state: NightState, table: Table) -> shapes.NightFailure:
    where = {"round": state.rounds[table.round_id or 0].number, "table": table.number}
    if table.status == "waiting":
        text = gettext("Table %(table)d of round %(round)d did not start. It is being tried again.")
    else:
        text = gettext("Table %(table)d of round %(round)d did not stop. It is being tried again.")
    return shapes.NightFailure(**where, text=text % where)
