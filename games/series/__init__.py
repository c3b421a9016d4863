"""Nights that repeat: the schedule, its calendar and the league."""
