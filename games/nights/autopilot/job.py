"""Takes the steps that are due."""
