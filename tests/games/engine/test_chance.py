import hashlib
import hmac
from collections import Counter

from games.engine import Chance, commitment, rank


def test_the_stream_is_the_documented_keyed_hash():
    blocks = b"".join(hmac.digest(b"seed", b"7:%d" % n, "sha256") for n in range(2))
    words = [int.from_bytes(blocks[at : at + 4]) for at in range(0, 64, 4)]
    chance = Chance("seed", 7)
    assert [chance.below(2**32) for _ in words] == words
    assert commitment("seed") == hashlib.sha256(b"seed").hexdigest()


def test_there_is_no_modulo_bias():
    # Taken modulo this bound, 32-bit words would fall in its first third half of the time.
    bound, chance = 3 * 2**30, Chance("seed", 0)
    share = sum(chance.below(bound) < 2**30 for _ in range(6_000)) / 6_000
    assert abs(share - 1 / 3) < 0.025


def test_every_order_of_a_shuffle_is_as_likely():
    orders = Counter(tuple(Chance("seed", step).shuffled("abc")) for step in range(6_000))
    assert len(orders) == 6
    assert all(abs(count - 1_000) < 120 for count in orders.values())


def test_ties_share_a_rank_and_skip_the_next():
    assert rank([9, 13, 9, 2]) == (2, 1, 2, 4)
