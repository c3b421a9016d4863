"""A night cut down to what concerns one reader, whose size does not grow with the night's."""

from functools import cached_property

import msgspec
from msgspec.structs import replace

from games.nights.wire.shapes import NightStanding, NightTable, NightView
from games.nights.wire.snapshots import NightRendering

LEADERS = 10

_encode = msgspec.json.Encoder().encode


class LeanRendering(NightRendering):
    def lean(self, user_id: int | None) -> NightView:
        """With only the reader's table, and only the leaders and the reader in the standings."""
        whole, private = self.public, self.private(user_id)
        player = private["you"].player if private["you"] else 0
        table = self._by_code.get(private["your_table"]) or self._by_player.get(player)
        round = whole.round
        if round:
            round = replace(
                round, tables=[table.code] if table and table.round == round.number else []
            )
        below = self._below_the_leaders.get(player)
        return replace(
            whole,
            round=round,
            tables=[table] if table else [],
            standings=whole.standings[:LEADERS] + ([below] if below else []),
            **private,
        )

    @cached_property
    def _by_code(self) -> dict[str, NightTable]:
        return {table.code: table for table in self.public.tables}

    @cached_property
    def _by_player(self) -> dict[int | None, NightTable]:
        """The last table that each sat at, which stays theirs once its match is over."""
        return {seat.player: table for table in self.public.tables for seat in table.seats}

    @cached_property
    def _below_the_leaders(self) -> dict[int, NightStanding]:
        return {row.player: row for row in self.public.standings[LEADERS:]}


def all_news(lean: NightView) -> bytes:
    """It differs whenever the lean night does, but for its revision."""
    return _encode(replace(lean, revision=0))


def own_news(lean: NightView) -> bytes:
    """The same, without what other people's coming, going and results change."""
    player = lean.you.player if lean.you else None
    own = [replace(row, rank=0, opposition=0) for row in lean.standings if row.player == player]
    return all_news(replace(lean, present=0, signed_up=0, waiting=0, ranked=0, standings=own))
