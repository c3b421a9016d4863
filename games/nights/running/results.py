"""Scores a night's match, in the transaction that ends it."""

from django.db.models import Q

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
    scores = scoring.score_places([each.place or 0 for each in state.finishes], _efforts(state))
    seat_of = {seat.user_id: number for number, seat in enumerate(state.seats)}
    placements = list(table.placements.select_related("attendee"))
    for placement in placements:
        score = scores[seat_of[placement.attendee.user_id]]
        placement.place, placement.points = score.place, score.points
    Placement.objects.bulk_update(placements, ["place", "points"])
    # They are not seated again until they, or a host, say that they are back.
    # Someone whom a bot played for only because they had no phone to play on is still here.
    gone = [seat for seat in state.seats if seat.stand_in]
    had_one = Q(has_phone=True) | Q(user__in=[s.user_id for s in gone if s.holder_id != s.user_id])
    here = Attendee.objects.filter(had_one, placements__table=table, status="present")
    here.filter(user_id__in=[seat.user_id for seat in gone]).update(status="away")


def _efforts(state: TableState) -> list[scoring.Effort]:
    actions = [record.action for record in selectors.match_records(state) if record.action]
    last_by = {action.seat: action.by for action in actions if action.type == "move"}
    efforts = []
    for number, (seat, part) in enumerate(zip(state.seats, state.seat_parts, strict=True)):
        # A stand-in that never had to move is still no reason to score.
        unplayed = seat.stand_in and number not in last_by
        by_bot = last_by.get(number) == "bot"
        effort = scoring.Effort(part.own_moves, part.other_moves + unplayed, by_bot, part.forfeited)
        efforts.append(scoring.Effort() if seat.bot_level else effort)
    return efforts
