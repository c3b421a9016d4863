"""Given names and surnames from Faker's lists. Run it to see which the check refuses."""

import pkgutil
from importlib import import_module

from faker.providers import person


def by_locale():
    found = {}
    for locale in pkgutil.iter_modules(person.__path__):
        provider = import_module(f"{person.__name__}.{locale.name}").Provider
        found[locale.name] = {
            name
            for field, listed in vars(provider).items()
            if field.startswith(("first_names", "last_names"))
            and isinstance(listed, tuple | list | dict)
            for name in listed
            if isinstance(name, str) and name.strip()
        }
    return {locale: names for locale, names in found.items() if names}


def refused(names):
    from games.store.names.rudeness import word_filter
    from games.store.names.screening import is_allowed

    return sorted(name for name in names if not is_allowed(name, word_filter()))


if __name__ == "__main__":
    import django

    from config.cli import load_settings

    load_settings()
    django.setup()
    lists = by_locale()
    everyone = set().union(*lists.values())
    lost = refused(everyone)
    print(f"{len(lost)} of {len(everyone):,} names from {len(lists)} locales: {', '.join(lost)}")
