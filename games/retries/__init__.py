"""Makes a repeated request harmless, by its Idempotency-Key."""
