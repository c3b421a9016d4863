"""How long a connection to PostgreSQL may keep the others waiting."""

from typing import Any, Self

import psycopg

LOCK_SECONDS = 5
# This is what frees the rows of a process that froze in the middle of a transaction.
IDLE_TRANSACTION_SECONDS = 10


class BoundedConnection(psycopg.Connection[Any]):
    """Sets these once it is open, since poolers such as PgBouncer refuse them as `options`."""

    @classmethod
    def connect(cls, *args: Any, **kwargs: Any) -> Self:
        link = super().connect(*args, **kwargs)
        link.execute(
            f"SET lock_timeout = '{LOCK_SECONDS}s'; "
            f"SET idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'"
        )
        link.commit()
        return link
