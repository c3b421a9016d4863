"""Messages that leave the server: push notifications and webhooks."""
