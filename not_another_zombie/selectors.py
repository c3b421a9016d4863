from not_another_zombie.cards import CARDS
from not_another_zombie.models import Box


def store_box() -> dict[str, int]:
    """The counts that the store has entered; empty if it uses the default deck."""
    row = Box.objects.values_list(*CARDS).first()
    return dict(zip(CARDS, row, strict=True)) if row else {}
