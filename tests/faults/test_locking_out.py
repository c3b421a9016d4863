import itertools

import pytest

from tests.support.players import ok, seated

numbers = itertools.count()


@pytest.fixture(scope="module")
def owner(hints_only):
    return hints_only.servers[0].owner()


def sign_out(member, owner):
    return member.post("auth/logout/")


def revoke_the_token(member, owner):
    (device,) = ok(member.get("me/devices/"))["results"]
    return member.http.delete(f"/api/v1/me/devices/{device['id']}/")


def change_the_password(member, owner):
    return member.post("me/password/", new_password="a new correct horse")


def deactivate(member, owner):
    return owner.post(f"people/{member.user['id']}/active/", active=False)


@pytest.mark.parametrize("act", [sign_out, revoke_the_token, change_the_password, deactivate])
def test_it_closes_that_persons_sockets_on_every_process(pair, owner, act):
    one, two = pair.servers
    account = ok(owner.post("people/", username=f"member{next(numbers)}"), 201)
    link = owner.post(f"people/{account['id']}/link/").json()["url"]
    member = one.anonymous()
    member.signed_in(ok(member.post("auth/link/", token=link)))
    code = seated([one.guest(), member])
    with (
        member.watch(code) as here,
        two.again(member).watch(code) as there,
        two.again(member).socket("lobby/") as lobby,
        two.again(owner).watch(code) as bystander,
    ):
        lobby.next("lobby")
        assert act(member, owner).is_success
        assert [socket.close_code() for socket in (here, there, lobby)] == [4401] * 3
        owner.do(code, "join")
        names = [seat["name"] for seat in owner.table(code)["seats"]]
        assert len(names) == (2 if act is deactivate else 3)
        bystander.until(lambda table: [seat["name"] for seat in table["seats"]] == names)
