"""What the server does when something happens in the apps."""

from typing import Any

from django.dispatch import receiver

from config.serving import metrics
from games.tables import signals as tables
from games.tables.commit.sql import Commit


@receiver(tables.committed)
def count_moves(*, commits: list[Commit], **kwargs: Any) -> None:
    metrics.count_moves(commits=commits)
