"""Django's sessions in the database, which every page of someone who is signed in reads."""

from datetime import datetime
from typing import Any

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from games.web.database.compiling import compiled


# The class's name is part of each stored session's signature.
class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        """A cookie can hold a NUL character, which PostgreSQL refuses in a query."""
        super().__init__(session_key if session_key and session_key.isalnum() else None)

    def load(self) -> dict[str, Any]:
        for data, expires_at in _stored(self.session_key or ""):
            if expires_at > timezone.now():
                return self.decode(data)
        self._session_key = None
        return {}

    def exists(self, session_key: str) -> bool:
        return bool(_stored(session_key))


@compiled
def _stored(key: str) -> QuerySet[Session, tuple[str, datetime]]:
    return Session.objects.filter(session_key=key).values_list("session_data", "expire_date")
