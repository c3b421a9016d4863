"""Names for those who gave none, or one that the store does not allow."""

import secrets

from django.utils.translation import gettext, gettext_noop

FRIENDLY_NAMES = (
    gettext_noop("Wobbly Ghoul"),
    gettext_noop("Sneaky Skeleton"),
    gettext_noop("Grumpy Pumpkin"),
    gettext_noop("Giggly Ghost"),
    gettext_noop("Dizzy Mummy"),
    gettext_noop("Batty Bat"),
    gettext_noop("Hungry Zombie"),
    gettext_noop("Sleepy Vampire"),
    gettext_noop("Clumsy Goblin"),
    gettext_noop("Fluffy Werewolf"),
    gettext_noop("Jolly Spider"),
    gettext_noop("Polite Monster"),
    gettext_noop("Shy Scarecrow"),
    gettext_noop("Bouncy Slime"),
    gettext_noop("Brave Toad"),
    gettext_noop("Merry Raven"),
    gettext_noop("Curious Owl"),
    gettext_noop("Dapper Troll"),
    gettext_noop("Speedy Snail"),
    gettext_noop("Cheery Gargoyle"),
    gettext_noop("Nimble Newt"),
    gettext_noop("Lucky Black Cat"),
    gettext_noop("Dozy Dragon"),
    gettext_noop("Tiny Ogre"),
)


def friendly_name() -> str:
    return gettext(secrets.choice(FRIENDLY_NAMES))
