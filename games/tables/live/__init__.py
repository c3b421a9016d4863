"""The realtime layer: sockets, and how committed changes reach them in every process."""
