"""Each die and each of its faces, in words and as a picture."""

from games.engine import Piece, gettext_noop
from zombie_dice.dice import SIDES, Die, Face

DICE: dict[Die, tuple[str, str]] = {
    "green": (
        gettext_noop("Green"),
        gettext_noop("The easy catch: three brains, two footsteps and one shotgun."),
    ),
    "yellow": (
        gettext_noop("Yellow"),
        gettext_noop("An even fight: two brains, two footsteps and two shotguns."),
    ),
    "red": (
        gettext_noop("Red"),
        gettext_noop("The toughest: one brain, two footsteps and three shotguns."),
    ),
    "hunk": (
        gettext_noop("Hunk"),
        gettext_noop("A hero with a double brain. His shotguns free the other heroes."),
    ),
    "hottie": (
        gettext_noop("Hottie"),
        gettext_noop("A hero who runs fast. Her shotguns free the other heroes."),
    ),
    "santa": (
        gettext_noop("Santa"),
        gettext_noop("A hero who brings presents. His shotgun frees the other heroes."),
    ),
    "bus": (
        gettext_noop("Bus"),
        gettext_noop("One big, risky die with twelve sides."),
    ),
}
FACES: dict[Face, tuple[str, str]] = {
    "brain": (gettext_noop("Brain"), gettext_noop("One point, if you stop in time.")),
    "footsteps": (
        gettext_noop("Footsteps"),
        gettext_noop("They ran. Roll on, and you roll this die again."),
    ),
    "shotgun": (
        gettext_noop("Shotgun"),
        gettext_noop("They fought back. Three, and your turn is lost."),
    ),
    "double_brain": (gettext_noop("Double brain"), gettext_noop("It counts as two brains.")),
    "triple_brain": (gettext_noop("Triple brain"), gettext_noop("It counts as three brains.")),
    "double_shotgun": (gettext_noop("Double shotgun"), gettext_noop("It counts as two shotguns.")),
    "brain_shotgun": (
        gettext_noop("Brain and shotgun"),
        gettext_noop("It counts as one brain and one shotgun."),
    ),
    "double_brain_shotgun": (
        gettext_noop("Double brain and shotgun"),
        gettext_noop("It counts as two brains and one shotgun."),
    ),
    "energy_drink": (
        gettext_noop("Energy drink"),
        gettext_noop(
            "Until your turn ends, green dice cannot outrun you: their footsteps are brains."
        ),
    ),
    "helmet": (
        gettext_noop("Helmet"),
        gettext_noop("Until your turn ends, you bust on four shotguns instead of three."),
    ),
    "stop": (
        gettext_noop("Stop"),
        gettext_noop("Your turn is over and you bank it, unless this roll also busts you."),
    ),
    "yield": (
        gettext_noop("Yield"),
        gettext_noop("The shotguns of this roll are footsteps instead."),
    ),
    "dead_end": (
        gettext_noop("Dead End"),
        gettext_noop("The footsteps of this roll are brains instead."),
    ),
    "run_over": (gettext_noop("Run Over"), gettext_noop("You lose a brain and fall off the bus.")),
}

PIECES = tuple(
    Piece(
        die,
        *DICE[die],
        image=f"pieces/{die}.png",
        faces=tuple(
            Piece(face, *FACES[face], image=f"pieces/{die}-{face}.png")
            for face in dict.fromkeys(sides)
        ),
    )
    for die, sides in SIDES.items()
)
