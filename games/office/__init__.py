"""The owner's front page, and players' reports."""
