"""/ws/v1/nights/{code}/"""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from games.nights import selectors
from games.nights.models import Night
from games.nights.running.locking import night_topic
from games.nights.wire.snapshots import NightRendering
from games.realtime import background, feeds, identity
from games.web import problems


class NightSocket(feeds.FeedSocket):
    """Without `?live=1` it stays quiet while matches are played, which spares phones' batteries."""

    live = False

    async def enter(self) -> None:
        typed = self.scope["url_route"]["kwargs"]["code"]
        self.live = QueryDict(self.scope.get("query_string", b"")[:200]).get("live") == "1"
        night = await background.query(selectors.find_night, typed, caller=self.identity.caller)
        await self.follow(night_topic(night.code), partial(_read, night.code))

    def offer(self, word: Callable[..., str]) -> None:
        super().offer(partial(word, live=self.live))

    async def handle(self, message: dict[str, Any]) -> None:
        token = message.get("token")
        if message.get("type") != "auth" or not isinstance(token, str):
            raise problems.invalid("type", _("This socket takes only an `auth` message."))
        self.become(await background.query(identity.by_token, token, self.identity.caller.address))
        self.sent = None
        feeds.refresh(self.topic or "")


def _read(code: str) -> Callable[..., str]:
    return NightRendering(Night.objects.get(code=code)).message
