import games  # noqa: F401 (it makes the released paths of this package importable)
