from games.engine import registry


def pytest_generate_tests(metafunc):
    """A test that takes `game` runs once for every registered game."""
    if "game" in metafunc.fixturenames:
        metafunc.parametrize("game", registry.all_games(), ids=registry.slugs())
