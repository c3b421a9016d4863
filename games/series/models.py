from datetime import date, datetime

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.nights.models import NIGHT_NAME_LENGTH, PRIZE_LENGTH, Night
from games.series import repeats
from games.web import codes


class Series(models.Model):
    class Repeat(models.TextChoices):
        WEEKLY = "weekly", _("Every week")
        FORTNIGHTLY = "fortnightly", _("Every two weeks")
        MONTHLY = "monthly", _("Every month")

    code = models.CharField(max_length=codes.LENGTH, unique=True)
    name = models.CharField(max_length=NIGHT_NAME_LENGTH)
    # On the store's wall clock, which was in `time_zone` when the nights were last placed.
    first_day = models.DateField()
    time = models.TimeField()
    time_zone = models.CharField(max_length=64)
    repeat = models.CharField(max_length=11, choices=Repeat)
    until = models.DateField(null=True)
    best_nights = models.PositiveSmallIntegerField(null=True)
    # For the league's winner.
    prize = models.CharField(max_length=PRIZE_LENGTH, blank=True, default="")
    # Each of its nights gets these.
    capacity = models.PositiveSmallIntegerField(null=True)
    where = models.CharField(max_length=6, choices=Night.Where, default="shop")
    plan = models.JSONField(null=True)

    class Meta:
        verbose_name_plural = "series"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("series", args=[self.code])

    def start_on(self, day: date) -> datetime:
        return repeats.moment(day, self.time, self.time_zone)


class Occurrence(models.Model):
    """A day of a series that has its night, wherever a host has moved that night since."""

    series = models.ForeignKey(Series, on_delete=models.CASCADE, related_name="occurrences")
    day = models.DateField()
    night = models.OneToOneField(Night, on_delete=models.CASCADE, related_name="+")

    class Meta:
        ordering = ["day"]
        constraints = [models.UniqueConstraint(fields=["series", "day"], name="one_night_a_day")]

    def __str__(self) -> str:
        return f"{self.series_id} on {self.day}"
