import zoneinfo

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _


def validate_time_zone(name: str) -> None:
    if name not in zoneinfo.available_timezones():
        raise ValidationError(_("There is no such time zone."))


class Store(models.Model):
    """The store's own settings. There is one row at most."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(_("name"), max_length=60, default="Game Night")
    time_zone = models.CharField(
        _("time zone"), max_length=64, default="UTC", validators=[validate_time_zone]
    )
    chat_enabled = models.BooleanField(_("allow free text chat"), default=False)
    registration_open = models.BooleanField(_("let players make accounts"), default=False)

    class Meta:
        verbose_name = verbose_name_plural = _("store settings")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_store")]

    def __str__(self) -> str:
        return self.name

    @property
    def logo_url(self) -> str | None:
        return None
