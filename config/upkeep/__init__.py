"""Looks after the computer that the service runs on, and tells the owner what needs doing."""
