import pytest
from websockets.frames import Frame, Opcode

from config.serving.websocket import short_text, text_frame


@pytest.mark.parametrize("size", [0, 125, 126, 65535, 65536])
def test_a_frame_is_what_another_library_makes(size):
    text = "é" * (size // 2) + "x" * (size % 2)
    assert text_frame(text) == Frame(Opcode.TEXT, text.encode()).serialize(mask=False)


def from_client(payload, kind=Opcode.TEXT, *, mask=True, **details):
    return Frame(kind, payload, **details).serialize(mask=mask)


def test_short_texts_are_read_as_another_library_wrote_them():
    for size in range(126):
        assert short_text(from_client(bytes(range(size)))) == bytes(range(size))


def test_all_other_frames_are_left_to_autobahn():
    move = from_client(b'{"type":"move"}')
    others = [move[:-1], move + move, move[:1], from_client(b"x" * 126), from_client(b"\xff")]
    others += [from_client(b"unmasked", mask=False), from_client(b"part", fin=False)]
    others += [from_client(b"ping", Opcode.PING), from_client(b"data", Opcode.BINARY)]
    assert [short_text(data) for data in others] == [None] * len(others)
