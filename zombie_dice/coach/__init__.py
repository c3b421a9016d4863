"""Advice: hints at a table, the calculator, and the review of a finished match."""
