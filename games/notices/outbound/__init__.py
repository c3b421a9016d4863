"""Calls to other servers: which addresses are allowed, one call, and the loop that makes them."""
