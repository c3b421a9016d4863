"""How the layers above take part in a person's life, since accounts may not import them."""

from django.dispatch import Signal

# With `users`, before `renamed`, `barred`, `erasing` or `merging` and in the same transaction. A
# receiver locks what must be locked before any table, and changes nothing.
locking = Signal()

# With `user`, whose new name or avatar is saved, inside the same transaction.
renamed = Signal()

# With `user`. A receiver returns {"section": data}, which Django's JSON encoder can write.
exporting = Signal()

# With `user` and the `name` that replaces theirs, inside the transaction. The user's row is
# blanked afterwards and never deleted, so foreign keys to it stay valid.
erasing = Signal()

# A receiver returns a queryset of one column: the ids of users who have played, checked in or
# hold a seat. Any other guest is deleted once they have been away for long enough.
listing_participants = Signal()

# With `user`, who has just been banned or deactivated, inside the same transaction.
barred = Signal()

# After a commit that changed who waits at the door.
waiting_changed = Signal()

# With `source` and `target`. A receiver returns True if both have had a seat in one match or at
# one open table. They are then two people, and cannot be merged.
finding_shared_play = Signal()

# With `user`. A receiver returns {"Matches": 12}: translated labels, and how many of each the
# person has. The preview of a merge shows them for both accounts.
counting_belongings = Signal()

# With `source` and `target`, inside the transaction. A receiver gives the target all that the
# source has. The source's row is blanked afterwards and never deleted.
merging = Signal()

# With `user`, after the commit that erased them or merged them into `user.merged_into`. A receiver
# sees to what was too much for that transaction. After a crash it is sent again.
tidying = Signal()
