import msgpack
import redis

from tests.support.players import started


def test_a_move_crosses_redis_only_once_another_process_has_a_reader(pair):
    one, two = pair.servers
    players = [one.guest("Ana"), one.guest("Ben")]
    code = started(players)

    def move():
        return players[players[0].table(code)["to_act"]].move(code)["version"]

    with redis.Redis(port=pair.redis.port) as link, link.pubsub() as wire:
        wire.psubscribe("*")
        wire.get_message(timeout=30)
        move()
        last_unread = move()
        with two.anonymous().watch(code) as tv:
            read = move()
            tv.until(lambda table: table["version"] == read)
        versions = []
        while read not in versions:
            hints = msgpack.unpackb(wire.get_message(timeout=30)["data"])["hints"]
            versions += [hint[2] for hint in hints if hint[:2] == ["version", code]]
    # A new follower is owed the last one.
    assert versions in ([last_unread, read], [read])
