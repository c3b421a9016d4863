import re
import unicodedata
from typing import Any

from django.contrib.auth.models import AbstractUser
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.accounts.access import user_agents
from games.web import limits
from games.web.text import validate_name

USERNAME_LENGTH = 150


def username_key(username: str) -> str:
    return unicodedata.normalize("NFKC", username).strip().casefold()


def clean_username(typed: str) -> str:
    username = unicodedata.normalize("NFKC", typed[: 2 * USERNAME_LENGTH]).strip()
    if len(username) > USERNAME_LENGTH:
        raise ValidationError(_("Use at most %(count)d characters.") % {"count": USERNAME_LENGTH})
    if not re.fullmatch(r"[\w.@+-]+", username):
        raise ValidationError(_("Use only letters, digits and @ . + - _ with no spaces."))
    return username


def username_taken() -> ValidationError:
    message = _("Someone has that username already. Capital letters make no difference.")
    return ValidationError({"username": message})


class User(AbstractUser):
    first_name = last_name = None  # type: ignore[assignment]
    # `iexact` differs between databases beyond ASCII, so names are matched by this instead.
    username_key = models.CharField(max_length=3 * USERNAME_LENGTH, unique=True, editable=False)
    display_name = models.CharField(
        _("display name"), max_length=limits.NAME_LENGTH, validators=[validate_name]
    )
    is_guest = models.BooleanField(_("guest"), default=False)
    is_helper = models.BooleanField(
        _("helper"), default=False, help_text=_("May run game nights, but cannot open the admin.")
    )
    # An erased person's row stays, blank, so that other players' history stays whole.
    erased_at = models.DateTimeField(_("erased"), null=True, blank=True, editable=False)

    REQUIRED_FIELDS = []

    class Meta:
        verbose_name = _("person")
        verbose_name_plural = _("people")

    def __str__(self) -> str:
        return self.display_name

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = username_key(self.username)
        self.display_name = self.display_name or self.username[: limits.NAME_LENGTH]
        if "username" in (kwargs.get("update_fields") or ()):
            kwargs["update_fields"] = {*kwargs["update_fields"], "username_key"}
        # Here, so that no way of changing a password or deactivating can forget it.
        locked_out = self.pk and (self._password is not None or not self.is_active)
        with transaction.atomic():
            super().save(*args, **kwargs)
            if locked_out:
                self.sign_out_everywhere()

    def validate_unique(self, exclude: Any = None) -> None:
        others = User.objects.exclude(pk=self.pk)
        checked = "username" not in (exclude or ())
        if checked and others.filter(username_key=username_key(self.username)).exists():
            raise username_taken()

    def set_unusable_password(self) -> None:
        super().set_unusable_password()
        self._password = ""

    def sign_out_everywhere(self) -> None:
        self.devices.all().delete()
        self.links.all().delete()

    @property
    def can_host(self) -> bool:
        """Staff and helpers run nights."""
        return self.is_active and (self.is_staff or self.is_superuser or self.is_helper)

    def get_full_name(self) -> str:
        return self.display_name

    get_short_name = get_full_name


class Device(models.Model):
    """One sign-in: a token or a browser's session. Deleting it signs that device out."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="devices")
    # Tokens are random and long, so a fast hash is enough. A browser has none.
    token_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    label = models.CharField(_("device"), max_length=200, blank=True)
    # It came in by a link from staff, so it may choose a password without knowing the old one.
    vouched = models.BooleanField(default=False)
    created_at = models.DateTimeField(_("signed in"), default=timezone.now)
    seen_at = models.DateTimeField(_("last seen"), default=timezone.now)

    class Meta:
        verbose_name = _("device")

    def __str__(self) -> str:
        return user_agents.describe(self.label) or str(_("Unknown device"))


class SignInLink(models.Model):
    """Signs one device in, and is then deleted. Without a user, it makes the first owner."""

    user = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="links")
    # Nobody, if it came from the server's own terminal.
    issued_by = models.ForeignKey(User, null=True, on_delete=models.CASCADE, related_name="+")
    token_digest = models.CharField(max_length=64, unique=True)
    next_path = models.CharField(max_length=200, blank=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user_id}"

    @property
    def from_staff(self) -> bool:
        return self.issued_by is None or self.issued_by.is_staff or self.issued_by.is_superuser
