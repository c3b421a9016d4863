"""/ws/v1/lobby/"""

from collections.abc import Callable

from games.tables import messages, selectors, snapshots
from games.tables.live import runtime
from games.tables.live.feeds import FeedSocket


class LobbySocket(FeedSocket):
    async def enter(self) -> None:
        await self.follow(runtime.LOBBY, _read)


def _read() -> Callable[[int | None], str]:
    tables = [snapshots.summary(table) for table in selectors.lobby_tables()]
    text = messages.text(messages.LobbyMessage(tables))
    return lambda user_id: text
