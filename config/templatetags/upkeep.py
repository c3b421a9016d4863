from typing import Any

from django import template

from config.backups import automatic
from config.upkeep import findings

register = template.Library()


@register.simple_tag
def upkeep_summary() -> dict[str, Any]:
    """For the owner's home: where players join, the last backup, and whatever needs fixing."""
    joining, *others = findings.of_address()
    others += [*findings.of_proxy(), *findings.of_limits(), *findings.of_disk()]
    return {
        "backups": findings.of_backups(),
        "has_backup": bool(automatic.kept()),
        "computer": [joining, *(finding for finding in others if finding.is_problem)],
    }


@register.simple_tag
def stale_posters() -> list[findings.Finding]:
    return findings.of_posters()
