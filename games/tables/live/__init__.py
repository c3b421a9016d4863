"""The table's and the lobby's sockets, who is at them, and what they are sent."""
