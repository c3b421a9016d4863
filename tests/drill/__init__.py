"""The fault drill: `python -m tests.drill`. docs/reliability.md says what it does and shows."""
