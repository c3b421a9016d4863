"""A night with a plan runs itself: `steps` decides and acts, and `job` calls it each second."""
