import functools
import operator

from django.core.validators import MaxValueValidator
from django.db import models
from django.db.models.lookups import Exact
from django.utils.translation import gettext_lazy as _

from not_another_zombie import cards


def _count_of(card: cards.Card) -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(
        _(cards.NAMES[card]),
        default=cards.DEFAULT_BOX.counts()[card],
        validators=[MaxValueValidator(cards.BOX_SIZE)],
    )


class Box(models.Model):
    """The counts in the store's own box of cards. Without this one row, the default is used."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    zombie = _count_of(cards.ZOMBIE)
    weapon = _count_of(cards.WEAPON)
    skip = _count_of(cards.SKIP)
    reverse = _count_of(cards.REVERSE)
    trade = _count_of(cards.TRADE)
    special_delivery = _count_of(cards.SPECIAL_DELIVERY)
    take_a_chance = _count_of(cards.TAKE_A_CHANCE)
    all_together_now = _count_of(cards.ALL_TOGETHER_NOW)
    no_weapons_allowed = _count_of(cards.NO_WEAPONS_ALLOWED)

    class Meta:
        verbose_name = verbose_name_plural = _("store's own deck")
        constraints = [
            models.CheckConstraint(condition=models.Q(id=1), name="one_card_box"),
            models.CheckConstraint(
                condition=models.Q(weapon=cards.BOX_WEAPONS),
                name="card_box_weapons",
                violation_error_message=_(cards.WRONG_WEAPONS),
            ),
            models.CheckConstraint(
                condition=models.Q(zombie__range=(1, cards.MAX_ZOMBIES)),
                name="card_box_zombies",
                violation_error_message=_(cards.WRONG_ZOMBIES),
            ),
            models.CheckConstraint(
                condition=Exact(
                    functools.reduce(operator.add, map(models.F, cards.CARDS)), cards.BOX_SIZE
                ),
                name="card_box_size",
                violation_error_message=_(cards.WRONG_SIZE),
            ),
        ]

    def __str__(self) -> str:
        return str(_("The deck for new matches"))
