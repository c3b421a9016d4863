import django.core.validators
import django.db.models.expressions
import django.db.models.lookups
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Box",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(
                        default=1, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "zombie",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Zombie",
                    ),
                ),
                (
                    "weapon",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Weapon",
                    ),
                ),
                (
                    "skip",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Skip",
                    ),
                ),
                (
                    "reverse",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Reverse",
                    ),
                ),
                (
                    "trade",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Trade",
                    ),
                ),
                (
                    "special_delivery",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Special Delivery",
                    ),
                ),
                (
                    "take_a_chance",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="Come On, Take a Chance!",
                    ),
                ),
                (
                    "all_together_now",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="All Together Now!",
                    ),
                ),
                (
                    "no_weapons_allowed",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(18)],
                        verbose_name="No Weapons Allowed",
                    ),
                ),
            ],
            options={
                "verbose_name": "store's own deck",
                "verbose_name_plural": "store's own deck",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_card_box"),
                    models.CheckConstraint(
                        condition=models.Q(("weapon", 3)),
                        name="card_box_weapons",
                        violation_error_message="The box holds exactly 3 weapons.",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("zombie__range", (1, 12))),
                        name="card_box_zombies",
                        violation_error_message="The box holds 1 to 12 zombies.",
                    ),
                    models.CheckConstraint(
                        condition=django.db.models.lookups.Exact(
                            django.db.models.expressions.CombinedExpression(
                                django.db.models.expressions.CombinedExpression(
                                    django.db.models.expressions.CombinedExpression(
                                        django.db.models.expressions.CombinedExpression(
                                            django.db.models.expressions.CombinedExpression(
                                                django.db.models.expressions.CombinedExpression(
                                                    django.db.models.expressions.CombinedExpression(
                                                        django.db.models.expressions.CombinedExpression(
                                                            models.F("zombie"),
                                                            "+",
                                                            models.F("weapon"),
                                                        ),
                                                        "+",
                                                        models.F("skip"),
                                                    ),
                                                    "+",
                                                    models.F("reverse"),
                                                ),
                                                "+",
                                                models.F("trade"),
                                            ),
                                            "+",
                                            models.F("special_delivery"),
                                        ),
                                        "+",
                                        models.F("take_a_chance"),
                                    ),
                                    "+",
                                    models.F("all_together_now"),
                                ),
                                "+",
                                models.F("no_weapons_allowed"),
                            ),
                            18,
                        ),
                        name="card_box_size",
                        violation_error_message="The box holds exactly 18 cards.",
                    ),
                ],
            },
        ),
    ]
