"""How the layers above take part in a person's life, since accounts may not import them."""

from django.dispatch import Signal

# With `user`, whose new name is saved, inside the same transaction.
renamed = Signal()

# With `user`. A receiver returns {"section": data}, which Django's JSON encoder can write.
exporting = Signal()

# With `user` and the `name` that replaces theirs, inside the transaction. The user's row is
# blanked afterwards and never deleted, so foreign keys to it stay valid.
erasing = Signal()

# A receiver returns a queryset of one column: the ids of users who have played, checked in or
# hold a seat. Any other guest is deleted once they have been away for long enough.
listing_participants = Signal()
