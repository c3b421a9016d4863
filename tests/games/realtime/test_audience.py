from games.realtime.audience import Audience


def test_a_hint_goes_only_to_the_processes_that_follow_its_topic():
    audience = Audience()
    audience.add("one", ["table", "night"])
    audience.add("two", ["night"])
    found = [audience.for_hint(topic, ("feed", topic)) for topic in ("table", "night", "other")]
    assert found == [["one"], ["one", "two"], []]
    assert audience.replace("one", ["night"]) == []
    assert audience.for_hint("table", ("version", 2)) == []


def test_a_new_follower_is_owed_the_last_hint_once():
    audience = Audience()
    audience.for_hint("table", ("version", 1))
    audience.for_hint("table", ("version", 2))
    audience.age()
    assert audience.add("one", ["table"]) == [("version", 2)]
    assert audience.add("one", ["table"]) == []
    audience.age()
    assert audience.add("two", ["table"]) == []


def test_a_process_that_has_gone_quiet_is_forgotten(settings):
    settings.HEARTBEAT_SECONDS = -1
    audience = Audience()
    audience.add("one", ["table"])
    audience.age()
    assert audience.for_hint("table", ("version", 1)) == []
