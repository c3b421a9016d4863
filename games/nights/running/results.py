"""Scores a night's match, in the transaction that ends it."""

from collections import Counter

from games.nights.models import Attendee, Placement, RoundTable
from games.nights.planning import scoring
from games.tables import selectors
from games.tables.decide.state import TableState


def settle(state: TableState) -> None:
    table = RoundTable.objects.filter(table_id=state.code, status="playing").first()
    if table is None:
        return
    table.status = "abandoned" if state.ranks is None else "finished"
    table.save(update_fields=["status"])
    if state.ranks is None:
        return
    scores = scoring.score_match(state.ranks, _efforts(state))
    seat_of = {seat.user_id: number for number, seat in enumerate(state.seats)}
    placements = list(table.placements.select_related("attendee"))
    for placement in placements:
        score = scores[seat_of[placement.attendee.user_id]]
        placement.place, placement.points = score.place, score.points
    Placement.objects.bulk_update(placements, ["place", "points"])
    # They are not seated again until they, or a host, say that they are back.
    gone = [seat.user_id for seat in state.seats if seat.stand_in]
    here = Attendee.objects.filter(placements__table=table, status="present", has_phone=True)
    here.filter(user_id__in=gone).update(status="away")


def _efforts(state: TableState) -> list[scoring.Effort]:
    own: Counter[int | None] = Counter()
    other: Counter[int | None] = Counter()
    last_by = {}
    for record in selectors.match_records(state):
        if (action := record.action) and action.type == "move":
            (own if action.by == "player" else other)[action.seat] += 1
            last_by[action.seat] = action.by
    efforts = []
    for number, seat in enumerate(state.seats):
        by_bot = last_by.get(number) == "bot"
        # A stand-in that never had to move is still no reason to score.
        unplayed = seat.stand_in and number not in last_by
        effort = scoring.Effort(own[number], other[number] + unplayed, by_bot)
        efforts.append(scoring.Effort() if seat.bot_level else effort)
    return efforts
