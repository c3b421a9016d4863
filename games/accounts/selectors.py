from django.db.models import Q, QuerySet

from games.accounts.models import User, username_key
from games.web import limits, problems


def people(*, search: str = "") -> QuerySet[User]:
    found = User.objects.filter(erased_at=None)
    if search:
        found = found.filter(
            Q(username_key__contains=username_key(search))
            | Q(display_name__icontains=search)
            | Q(email__icontains=search)
        )
    return found


def find_person(user_id: int) -> User:
    user = people().filter(pk=user_id).first() if user_id <= limits.LARGEST_INTEGER else None
    if user is None:
        raise problems.not_found()
    return user


def owners() -> QuerySet[User]:
    return User.objects.filter(is_superuser=True, is_active=True).order_by("pk")
