"""Seeded bad input. GAMENIGHT_TEST_FUZZ multiplies it, and GAMENIGHT_TEST_SEED varies it."""

import os

import hypothesis
import pytest

ROUNDS = int(os.environ.get("GAMENIGHT_TEST_FUZZ", "1"))
SEED = int(os.environ.get("GAMENIGHT_TEST_SEED", "0"))
# CI runs the fuzzers on PostgreSQL, which refuses more values than SQLite does.
MARKS = [
    pytest.mark.xdist_group("robustness"),
    pytest.mark.timeout(180 * ROUNDS),
]

INTEGERS = [-1, 0, 1, 2, 13, 2**15, 2**31 - 1, 2**31, 2**63 - 1, 2**63, -(2**63) - 1, 10**40]
TEXTS = [
    *map(str, INTEGERS),
    *("", " ", "\x00", "a\x00b", "\ud800", "a\udfff", "\r\nX: 1", "\u202e", "\uffff", "\u0301"),
    # Digits to Python that are no digits to others, and letters that grow when normalised.
    *("²", "٣", "1_0", "9" * 5000, "1e999", "nan", "0.5", "\ufdfa" * 40, "ß" * 150, "ΐ" * 150),
    *("İ" * 40, "🧟" * 40, "x" * 300, "%", "%s", "%(a)s", "{0}", "(", "\\", "'", '"', "<b>", ","),
    *("true", "null", "[]", "{}", "on", "a=b&c", "1.2.-3", "..", "//[", "http://[", "a@b"),
    *("0001-01-01", "9999-12-31", "2026-02-30", "0000-q1", "9999-q4", "2026-03-08T02:30"),
    *("0001-01-01T00:00+23:59", "9999-12-31T23:59:59-23:59", "2026-01-01T00:00+99:99"),
    "00000000-0000-0000-0000-000000000000",
]
OTHERS = [None, True, False, 0.5, 1e308, [], {}, [[]], [None], {"type": []}, {"\x00": 1}]


def seeded(examples):
    """For `@given`: the same examples on every run."""
    settings = hypothesis.settings(
        max_examples=examples,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    return lambda test: hypothesis.seed(SEED)(settings(test))


def text(random):
    if random.random() < 0.85:
        return random.choice(TEXTS)
    highest = random.choice([0x7F, 0x7FF, 0x10FFFF])
    return "".join(chr(random.randint(0, highest)) for _ in range(random.randint(1, 12)))


def value(random):
    return random.choice([text(random), random.choice(INTEGERS), random.choice(OTHERS)])


def spoil(valid, random, junk=value):
    """A copy with one part, at any depth, left out or replaced."""
    if not isinstance(valid, dict | list) or not valid:
        return junk(random)
    copy = valid.copy()
    place = random.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
    luck = random.random()
    if luck < 0.1:
        del copy[place]
    else:
        copy[place] = junk(random) if luck < 0.3 else spoil(copy[place], random, junk)
    return copy
