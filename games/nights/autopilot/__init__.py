"""A night with a plan runs itself: `steps` decides and acts, and `job` looks for what is due."""
