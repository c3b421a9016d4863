"""How the autopilot, series and notifications hear of a night.

Each is sent with `night`, inside the act's transaction. Unless it says otherwise the night is
locked, and is saved afterwards, so a receiver may set its fields. `by` is None for the autopilot.
"""

from django.dispatch import Signal

# With `by`, once a new night has been saved. It is not saved again.
scheduled = Signal()

# With `by` and `fields`, the set of the names of the fields that have a new value.
changed = Signal()

# When the night's first round starts, before `round_started`.
began = Signal()

# With `by` and `round`, once all its tables have started.
round_started = Signal()

# With `by`. A cancelled night does not send `ended`.
cancelled = Signal()
ended = Signal()
reopened = Signal()

# With `by`, when the clocks stop or start. `night.paused` says which.
pause_changed = Signal()

# With `attendee`, who is now present and was not before.
arrived = Signal()

# With `user`, who was on the waiting list and now has a place.
place_freed = Signal()
