from django.db.models import QuerySet

from games.accounts.models import User
from games.store.search import matching
from games.web import limits, problems

SEARCHED = ("display_name", "username", "email")


def people(*, search: str = "") -> QuerySet[User]:
    found = User.objects.filter(erased_at=None)
    if search:
        found = found.filter(matching(search, SEARCHED))
    return found


def find_person(user_id: int) -> User:
    user = people().filter(pk=user_id).first() if user_id <= limits.LARGEST_INTEGER else None
    if user is None:
        raise problems.not_found()
    return user


def owners() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
