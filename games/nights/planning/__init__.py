"""The arithmetic of a night: who sits with whom, and who gets what. Plain Python."""
