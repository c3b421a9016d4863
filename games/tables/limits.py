"""The tables' own limits. Those that other apps share are in `games.web.limits`."""

BLOCKS_PER_USER = 200
CHAT_LINES_KEPT = 20
