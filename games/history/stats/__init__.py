"""What is worked out from finished matches: careers, ratings and leaderboards."""
