import time

SILENCE_SECONDS = 20


def test_a_socket_gets_a_move_after_twenty_silent_seconds(hints_only):
    time.sleep(max(hints_only.last_used + SILENCE_SECONDS - time.monotonic(), 0))
    moved = hints_only.silent_player.move(hints_only.silent_table)
    assert hints_only.listener.next("update")["table"]["version"] == moved["version"]
