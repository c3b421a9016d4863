"""Messages to the store's own site and its Discord channel."""
