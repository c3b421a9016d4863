from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.tables.models import Table
from games.web import codes, limits

NIGHT_NAME_LENGTH = 60


class Night(models.Model):
    code = models.CharField(_("code"), max_length=codes.LENGTH, unique=True)
    name = models.CharField(_("name"), max_length=NIGHT_NAME_LENGTH)
    starts_at = models.DateTimeField(_("starts"), default=timezone.now, db_index=True)
    ended_at = models.DateTimeField(_("ended"), null=True, blank=True)
    listed = models.BooleanField(_("shown in the lobby"), default=True)
    paused = models.BooleanField(_("clocks paused"), default=False)
    # Rises with every act, so that a console knows when to read its private part again.
    revision = models.PositiveIntegerField(default=0)

    class Meta:
        verbose_name = _("night")
        verbose_name_plural = _("nights")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("night", args=[self.code])


class Attendee(models.Model):
    class Status(models.TextChoices):
        PRESENT = "present", _("here")
        AWAY = "away", _("away")
        LEFT = "left", _("left")
        REMOVED = "removed", _("removed")

    night = models.ForeignKey(Night, on_delete=models.CASCADE, related_name="attendees")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+")
    # Unlike a display name, it is nobody else's on this night.
    name = models.CharField(max_length=limits.NAME_LENGTH)
    family = models.CharField(max_length=limits.NAME_LENGTH, blank=True)
    has_phone = models.BooleanField(default=True)
    status = models.CharField(max_length=8, choices=Status, default=Status.PRESENT)
    checked_in_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["night", "user"], name="one_check_in")]

    def __str__(self) -> str:
        return self.name


class Round(models.Model):
    night = models.ForeignKey(Night, on_delete=models.CASCADE, related_name="rounds")
    number = models.PositiveSmallIntegerField()
    game = models.CharField(max_length=64)
    options = models.JSONField()
    turn_seconds = models.PositiveSmallIntegerField(null=True)
    table_size = models.PositiveSmallIntegerField(null=True)
    finalists = models.PositiveSmallIntegerField(null=True)
    # Null while it is a draft.
    started_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["night", "number"], name="one_round_per_number"),
            models.UniqueConstraint(
                fields=["night"], condition=models.Q(started_at__isnull=True), name="one_draft"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.night_id} round {self.number}"


class RoundTable(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        FINISHED = "finished"
        ABANDONED = "abandoned"

    round = models.ForeignKey(Round, on_delete=models.CASCADE, related_name="tables")
    # What the card on the real table says.
    number = models.PositiveSmallIntegerField()
    # Null only inside the transaction that seats it.
    table = models.OneToOneField(
        Table, to_field="code", on_delete=models.PROTECT, null=True, related_name="+"
    )
    is_final = models.BooleanField(default=False)
    status = models.CharField(max_length=9, choices=Status, default=Status.WAITING)
    match_id = models.UUIDField(null=True)

    class Meta:
        ordering = ["round_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["round", "number"], name="one_table_per_number")
        ]

    def __str__(self) -> str:
        return f"Table {self.number}"

    @property
    def code(self) -> str:
        return self.table_id or ""


class Placement(models.Model):
    """One person at one table, and once its match has finished, how they did."""

    table = models.ForeignKey(RoundTable, on_delete=models.CASCADE, related_name="placements")
    attendee = models.ForeignKey(Attendee, on_delete=models.CASCADE, related_name="placements")
    place = models.PositiveSmallIntegerField(null=True)
    points = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["table", "attendee"], name="one_placement")]

    def __str__(self) -> str:
        return f"{self.attendee_id} at {self.table_id}"


class Act(models.Model):
    """A line of the host's log. It points at people, so that erasing one leaves no name here."""

    night = models.ForeignKey(Night, on_delete=models.CASCADE, related_name="acts")
    at = models.DateTimeField(default=timezone.now)
    by = models.ForeignKey(settings.AUTH_USER_MODEL, on_delete=models.PROTECT, related_name="+")
    action = models.CharField(max_length=24)
    player = models.ForeignKey(Attendee, on_delete=models.CASCADE, null=True, related_name="+")
    holder = models.ForeignKey(
        settings.AUTH_USER_MODEL, on_delete=models.PROTECT, null=True, related_name="+"
    )
    round = models.PositiveSmallIntegerField(null=True)
    table = models.PositiveSmallIntegerField(null=True)
    # A former name, a family or a reason. Emptied when `player` is erased.
    note = models.CharField(max_length=200, blank=True)

    def __str__(self) -> str:
        return f"{self.action} by {self.by_id}"
