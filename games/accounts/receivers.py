"""What accounts do when something happens elsewhere."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.dispatch import receiver

from games.accounts import expiry
from games.accounts.access import devices
from games.web import jobs


@receiver(user_logged_in)
def remember_browser(**kwargs: Any) -> None:
    devices.remember_browser(**kwargs)


@receiver(user_logged_out)
def forget_browser(**kwargs: Any) -> None:
    devices.forget_browser(**kwargs)


@jobs.every(seconds=expiry.SWEEP_SECONDS)
def sweep_accounts() -> None:
    expiry.sweep()
