from tests.games.history.conftest import clerk, clerk_client, people

__all__ = ["clerk", "clerk_client", "people"]
