"""Which language each reader gets."""
