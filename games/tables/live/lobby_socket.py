"""/ws/v1/lobby/"""

from collections.abc import Callable

from games.realtime.feeds import FeedSocket
from games.realtime.messages import as_text
from games.tables import selectors
from games.tables.live.delivery import LOBBY
from games.tables.wire import messages, snapshots


class LobbySocket(FeedSocket):
    async def enter(self) -> None:
        await self.follow(LOBBY, _read)


def _read() -> Callable[[int | None], str]:
    tables = [snapshots.summary(table) for table in selectors.lobby_tables()]
    text = as_text(messages.LobbyMessage(tables))
    return lambda user_id: text
