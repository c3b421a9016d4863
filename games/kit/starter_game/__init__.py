"""Starter Game, for Game Night."""
