"""Notifications on people's devices, by Web Push."""
