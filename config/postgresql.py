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

    def wait(self, *args: Any, **kwargs: Any) -> Any:
        """Every statement and commit passes through here."""
        try:
            return super().wait(*args, **kwargs)
        except psycopg.errors.IdleInTransactionSessionTimeout as error:
            # To psycopg it is an internal error. To a process that wakes, it is a lost connection.
            raise psycopg.OperationalError(str(error)) from error
