"""A full shop is one address. The server counts its whole evening in one window."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from tests.support.nights import SHORT, Evening, bank_early

pytestmark = pytest.mark.xdist_group("capped")


def test_sixty_players_behind_one_address_meet_no_limit(capped):
    night = Evening(capped.staff, capped.guest)
    page = f"/n/{night.code}/"

    def arrive(number):
        """Mistypes the poster's code, then checks in on the night's page."""
        phone = capped.anonymous()
        assert phone.http.get("/join/?code=ZZZZZZ").status_code == 404
        assert phone.http.get(page).status_code == 200
        form = {"name": f"P{number}", "csrfmiddlewaretoken": phone.http.cookies["csrftoken"]}
        assert phone.http.post(page, data=form).status_code == 302
        phone.http.headers["X-CSRFToken"] = phone.http.cookies["csrftoken"]
        phone.cookie = {"Cookie": f"sessionid={phone.http.cookies['sessionid']}"}
        return phone

    with ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        phones = dict(zip((f"P{n}" for n in range(60)), pool.map(arrive, range(60)), strict=True))
        codes = night.round(options=SHORT, turn_seconds=None)

        def play(code):
            """Gives the sockets that stay open, once the table has finished its match."""
            seated = [phones[name] for name in night.names_at(code)]
            tv = stack.enter_context(capped.anonymous().watch(code))
            feeds, seats = [], []
            for phone in seated:
                assert phone.http.get(f"/t/{code}/").status_code == 200
                path = f"nights/{night.code}/"
                feeds.append(stack.enter_context(phone.socket(path, headers=phone.cookie)))
                seats.append(stack.enter_context(phone.watch(code, headers=phone.cookie)))
                assert phone.post(f"tables/{code}/reactions/", reaction="good_luck").is_success
            while (table := tv.table)["status"] == "playing":
                mover, version = seats[table["to_act"]], table["version"]
                mine = mover.until(lambda seen, version=version: seen["version"] == version)
                mover.send(
                    type="move", version=version, move=bank_early(mine["you"]["legal_moves"])
                )
                tv.until(lambda seen, version=version: seen["version"] > version)
            for seat in seats:
                seat.until(lambda seen: seen["status"] == "finished")
                assert "error" not in {message["type"] for message in seat.received}
            return feeds

        feeds = [feed for table in pool.map(play, codes) for feed in table]
        assert len(feeds) == 60
        for feed in feeds:
            played = []
            while played != [1] * 60:
                played = [row["played"] for row in feed.next("night")["night"]["standings"]]
