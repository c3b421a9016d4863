"""What each avatar is called, in the order of games/art/icons.svg."""

from django.utils.translation import pgettext_lazy

NAMES = (
    pgettext_lazy("avatar", "Zombie"),
    pgettext_lazy("avatar", "Pumpkin"),
    pgettext_lazy("avatar", "Ghost"),
    pgettext_lazy("avatar", "Brain"),
    pgettext_lazy("avatar", "Cat"),
    pgettext_lazy("avatar", "Bat"),
    pgettext_lazy("avatar", "Blob"),
    pgettext_lazy("avatar", "Imp"),
    pgettext_lazy("avatar", "Skull"),
    pgettext_lazy("avatar", "Witch"),
    pgettext_lazy("avatar", "Mummy"),
    pgettext_lazy("avatar", "Alien"),
    pgettext_lazy("avatar", "Frog"),
    pgettext_lazy("avatar", "Fox"),
    pgettext_lazy("avatar", "Octopus"),
    pgettext_lazy("avatar", "Rabbit"),
    pgettext_lazy("avatar", "Star"),
    pgettext_lazy("avatar", "Owl"),
    pgettext_lazy("avatar", "Pig king"),
    pgettext_lazy("avatar", "Mushroom"),
    pgettext_lazy("avatar", "Die"),
    pgettext_lazy("avatar", "Spider"),
    pgettext_lazy("avatar", "Bear"),
    pgettext_lazy("avatar", "Unicorn"),
)
