"""What clients send to a table and get from it."""
