"""The acts that change a night. Each happens under the night's lock."""
