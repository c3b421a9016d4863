from games.accounts import signals
from games.accounts.models import User


def lock_people(*users: User) -> None:
    """Begins an act on all that they have. Locks go to people, then nights, then tables."""
    rows = User.objects.filter(pk__in=[user.pk for user in users]).order_by("pk")
    list(rows.select_for_update(no_key=True).values_list("pk"))
    signals.locking.send(User, users=list(users))
