"""How the layers above take part in a server process's life."""

from django.dispatch import Signal

# Sent on the event loop, before the first request is answered.
starting = Signal()

# Sent on a thread, before the sockets are closed. A receiver returns once its work is stored.
stopping = Signal()

# Sent before each heartbeat. A receiver is async, and makes up for the hints that were lost.
healing = Signal()
