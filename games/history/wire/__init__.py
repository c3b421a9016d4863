"""What clients send to history and get from it."""
