"""Backups that any database and any later release can read. They name no model of their own."""
