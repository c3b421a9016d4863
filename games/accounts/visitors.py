"""Walk-in players, who come with a name at most."""

import secrets

from django.contrib import auth
from django.http import HttpRequest
from django.utils.translation import gettext, gettext_noop

from games.accounts import services
from games.accounts.models import User
from games.web import address

NICKNAMES = (
    gettext_noop("Wobbly Ghoul"),
    gettext_noop("Sneaky Skeleton"),
    gettext_noop("Grumpy Pumpkin"),
    gettext_noop("Giggly Ghost"),
    gettext_noop("Dizzy Mummy"),
    gettext_noop("Batty Bat"),
    gettext_noop("Hungry Zombie"),
    gettext_noop("Sleepy Vampire"),
)


def welcome(*, request: HttpRequest, name: str | None = None) -> User:
    """The browser's user. A stranger becomes a guest, and a guest may give a new name."""
    user = request.user
    if not isinstance(user, User):
        user = services.create_guest(
            display_name=name or gettext(secrets.choice(NICKNAMES)),
            address=address.request_address(request),
        )
        auth.login(request, user)
    elif user.is_guest and name and name != user.display_name:
        services.rename_self(user=user, display_name=name)
    return user
