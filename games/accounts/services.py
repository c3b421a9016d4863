import secrets

from django.db import transaction

from games.accounts import signals
from games.accounts.models import User
from games.web import limits
from games.web.text import clean_name


def create_guest(*, display_name: str, address: str | None = None) -> User:
    """Raises ValidationError for a bad name. Pass the address of a caller who is not staff."""
    display_name = clean_name(display_name)
    if address is not None:
        limits.GUESTS_PER_ADDRESS.hit(address)
    return User.objects.create_user(
        username=f"guest-{secrets.token_hex(8)}", display_name=display_name, is_guest=True
    )


def rename(*, user: User, display_name: str) -> User:
    """Raises ValidationError for a bad name. It checks nobody's authority."""
    display_name = clean_name(display_name)
    if display_name != user.display_name:
        user.display_name = display_name
        with transaction.atomic():
            user.save(update_fields=["display_name"])
            signals.renamed.send(User, user=user)
    return user
