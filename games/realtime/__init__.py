"""What every socket shares. It knows people, but no table, night or game."""
