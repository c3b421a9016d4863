import unicodedata
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.web import limits
from games.web.text import validate_name


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).strip().casefold()


class User(AbstractUser):
    first_name = last_name = None  # type: ignore[assignment]
    # `iexact` differs between databases beyond ASCII, so names are matched by this instead.
    username_key = models.CharField(max_length=450, unique=True, editable=False)
    display_name = models.CharField(
        _("display name"), max_length=limits.NAME_LENGTH, validators=[validate_name]
    )
    is_guest = models.BooleanField(_("guest"), default=False)

    REQUIRED_FIELDS = []

    def __str__(self) -> str:
        return self.display_name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = username_key(self.username)
        self.display_name = self.display_name or self.username[: limits.NAME_LENGTH]
        # Here, so that no way of changing a password or deactivating can forget it.
        locked_out = self.pk and (self._password is not None or not self.is_active)  # type: ignore[attr-defined]
        super().save(*args, **kwargs)
        if locked_out:
            self.devices.all().delete()

    def get_full_name(self) -> str:
        return self.display_name

    get_short_name = get_full_name


class Device(models.Model):
    """One sign-in: a token or a browser's session. Deleting it signs that device out."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="devices")
    # Tokens are random and long, so a fast hash is enough. A browser has none.
    token_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    label = models.CharField(_("device"), max_length=200, blank=True)
    created_at = models.DateTimeField(_("signed in"), default=timezone.now)
    seen_at = models.DateTimeField(_("last seen"), default=timezone.now)

    def __str__(self) -> str:
        return self.label or str(_("Unknown device"))
