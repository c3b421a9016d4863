"""Who is away, who is blocked, and what becomes of seats when an account changes."""
