"""What clients send to a night and get from it."""
