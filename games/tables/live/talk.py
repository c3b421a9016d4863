"""Table talk. It is passed on and not stored."""

from collections.abc import Sequence
from typing import Any

import msgspec
from django.core.exceptions import ValidationError
from django.utils.translation import gettext, gettext_noop

from games.accounts.models import User
from games.engine import registry
from games.engine.game import AnyGame
from games.store.selectors import current_store
from games.tables.decide.state import TableState
from games.tables.wire.messages import ChatMessage, ReactionMessage
from games.web import limits, problems
from games.web.address import Caller
from games.web.problems import Problem
from games.web.text import clean_text


class Reaction(msgspec.Struct):
    id: str
    emoji: str
    text: str


_REACTIONS = [
    Reaction("brains", "🧠", gettext_noop("Braaains!")),
    Reaction("yikes", "😱", gettext_noop("Yikes!")),
    Reaction("haha", "😂", gettext_noop("Ha ha!")),
    Reaction("nice", "👏", gettext_noop("Nice one!")),
    Reaction("good_luck", "🍀", gettext_noop("Good luck!")),
    Reaction("good_game", "🤝", gettext_noop("Good game!")),
]


def reactions(games: Sequence[AnyGame] | None = None) -> list[Reaction]:
    """These games' own, or all games' own, and then the common ones."""
    own = {r.id: r for game in games or registry.all_games() for r in game.reactions}
    known: list[Any] = [*own.values(), *_REACTIONS]
    return [Reaction(r.id, r.emoji, gettext(r.text)) for r in known]


def react(table: TableState, *, caller: Caller, reaction: str) -> ReactionMessage:
    offered = [*reactions([table.game]), *reactions()]
    found = next((known for known in offered if known.id == reaction), None)
    if found is None:
        raise problems.invalid("reaction", gettext("There is no such reaction."))
    name, seat = _speaker(table, caller)
    return ReactionMessage(found.id, found.emoji, found.text, name, seat)


def say(table: TableState, *, caller: Caller, text: str) -> ChatMessage:
    if not current_store().chat_enabled:
        raise Problem("chat_off", gettext("This store has turned chat off."))
    try:
        text = clean_text(text, max_length=limits.CHAT_LENGTH)
    except ValidationError as error:
        raise problems.invalid("text", error.messages[0]) from None
    name, seat = _speaker(table, caller)
    if name is None:
        raise problems.not_authenticated()
    return ChatMessage(text, name, seat)


def _speaker(table: TableState, caller: Caller) -> tuple[str | None, int | None]:
    if caller.user_id is None:
        limits.ANONYMOUS_TALK_PER_TABLE.hit((table.code, caller.address))
        return None, None
    if caller.user_id in table.kicked_ids:
        raise Problem("kicked", gettext("The host has removed you from this table."), status=403)
    limits.TALK_PER_USER.hit(caller.user_id)
    if held := table.held_by(caller.user_id):
        return table.seats[held[0]].name, held[0]
    names = User.objects.filter(pk=caller.user_id).values_list("display_name", flat=True)
    return names.first(), None
