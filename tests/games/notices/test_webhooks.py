import json
from datetime import timedelta

import pytest
import standardwebhooks
from django.db import OperationalError, transaction
from django.utils import timezone

from games.accounts.models import User
from games.nights import services as nights
from games.notices import limits, services
from games.notices.models import Delivery, Webhook
from games.notices.outbound import sender
from games.notices.outbound.sender import Sender
from games.notices.webhooks import discord
from tests.support.nights import Evening
from tests.support.parts import wait_until
from tests.support.players import ok, refusal, started

EVENTS = [
    *("night.scheduled", "night.changed", "night.cancelled", "night.began", "night.ended"),
    "match.finished",
]


@pytest.fixture
def hook(staff, receiver):
    """Makes a webhook, and gives a function that reads what it has got, with signatures checked."""

    def make(path="/site", events=EVENTS, **body):
        made = ok(staff.post("webhooks/", url=receiver.url + path, events=events, **body), 201)
        verify = standardwebhooks.Webhook(made["secret"]).verify
        return lambda: [verify(each.body, dict(each.headers)) for each in receiver.at(path)]

    return make


def schedule(staff, **body):
    return ok(staff.post("nights/", **{"name": "Fright Friday", **body}), 201)["code"]


def test_staff_make_list_test_and_delete_webhooks(staff, receiver, hook, send, monkeypatch):
    for url, events in [("http://example.com/", EVENTS), (receiver.url, []), (receiver.url, ["x"])]:
        assert refusal(staff.post("webhooks/", url=url, events=events)) == (400, "invalid")
    got = hook(events=["night.ended"])
    [listed] = ok(staff.get("webhooks/"))["results"]
    assert "secret" not in listed
    assert (listed["events"], listed["format"]) == (["night.ended"], "standard")
    assert services.format_for("https://discord.com/api/webhooks/1/x") == "discord"
    monkeypatch.setattr(limits, "WEBHOOKS", 1)
    another = staff.post("webhooks/", url=receiver.url, events=EVENTS)
    assert refusal(another) == (409, "too_many_webhooks")

    schedule(staff)
    ok(staff.post(f"webhooks/{listed['id']}/test/"), 204)
    send()
    assert [each["type"] for each in got()] == ["test"]
    ok(staff.post(f"webhooks/{listed['id']}/test/"), 204)
    ok(staff.http.delete(f"/api/v1/webhooks/{listed['id']}/"), 204)
    send()
    assert len(got()) == 1


def test_a_site_and_a_channel_follow_a_night(api, staff, hook, send):
    site, channel = hook(), hook("/channel", format="discord")
    evening = Evening(staff, api.guest, name="Fright *Friday*").arrive("@everyone", "Bo")
    evening.act("edit", prize="A mug")
    evening.finish(evening.round()[0], ["@everyone", "Bo"])
    evening.act("end")
    ok(staff.post(f"nights/{schedule(staff)}/cancel/", reason="# Snow"))
    send()

    told = site()
    assert [each["type"] for each in told] == [
        *("night.scheduled", "night.changed", "night.began", "match.finished", "night.ended"),
        *("night.scheduled", "night.cancelled"),
    ]
    assert all(each.keys() == {"type", "timestamp", "data"} for each in told)
    match, night = told[3]["data"], told[4]["data"]
    assert {s["name"]: s["outcome"] for s in match["seats"]} == {"@everyone": "won", "Bo": "left"}
    assert ok(api.anonymous().get(f"matches/{match['id']}/"))["status"] == "finished"
    assert (night["code"], night["name"]) == (evening.code, "Fright *Friday*")
    assert [row["name"] for row in night["winners"]] == ["@everyone"]
    assert {row["name"]: row["points"] for row in night["standings"]} == evening.points()

    said = channel()
    assert [each["allowed_mentions"] for each in said] == [{"parse": []}] * len(told)
    assert said[4]["content"].split("\n") == [
        r"**Fright \*Friday\*** is over.",
        r"The winner is **\@everyone**!",
        night["url"],
    ]
    assert "\n\\# Snow\n" in said[6]["content"]


def test_names_stay_text_in_discord_and_fit():
    data = {"starts_at": "2030-01-01T00:00:00Z", "cancel_reason": "", "url": "https://a.example/"}
    link = discord.message("night.began", data | {"name": "[a](https://b.c) <@1>"})["content"]
    assert link.startswith(r"**\[a\]\(https\:\/\/b\.c\) \<\@1\>** has begun!")
    crowd = data | {"name": "*" * 60, "winners": [{"name": "*" * 40}] * 500}
    assert len(discord.message("night.ended", crowd)["content"]) <= 2000


def test_nothing_is_told_of_what_is_private_or_rolled_back(api, staff, hook):
    hook()
    ana, bo = api.guests(2)
    assert bo.do(started([ana, bo], visibility="private"), "leave")["status"] == "finished"
    evening = Evening(staff, api.guest, listed=False).crowd(2)
    evening.finish(evening.round()[0])
    evening.act("end")
    with transaction.atomic():
        nights.create_night(by=None, name="Undone")
        assert Delivery.objects.count() == 1
        transaction.set_rollback(True)
    assert not Delivery.objects.exists()
    ok(staff.post(f"nights/{schedule(staff, listed=False)}/edit/", listed=True))
    assert Delivery.objects.get().event == "night.scheduled"


def test_a_channel_hears_of_a_series_one_night_at_a_time(staff, hook, send):
    site, channel = hook(events=EVENTS[:1]), hook("/channel", EVENTS[:1], format="discord")
    soon = (timezone.now() + timedelta(hours=3)).isoformat()
    ok(staff.post("series/", name="Fridays", starts_at=soon, repeat="weekly"), 201)
    send()
    urls = [each["data"]["url"] for each in site()]
    assert len(urls) == 8
    ok(staff.post(f"nights/{site()[0]['data']['code']}/end/"))
    send()
    assert [each["content"].split("\n")[-1] for each in channel()] == urls[:2]


def test_failures_are_tried_again_less_and_less_often(staff, receiver, hook):
    hook()
    receiver.answers["/site"] = 500, {}
    schedule(staff)
    loop, now, pauses = Sender(), timezone.now(), []
    while now:
        loop.run(now - timedelta(seconds=1))
        assert len(receiver.received) == len(pauses)
        loop.run(now)
        wait_until(lambda now=now: loop.run(now) or not loop.calling)
        delivery = Delivery.objects.get()
        pauses.append(delivery.due_at and (delivery.due_at - now).total_seconds())
        now = delivery.due_at
    assert pauses == [5, 30, 300, 1800, 7200, 18000, 36000, None]
    assert (delivery.status, delivery.answer) == ("failed", 500)
    assert len({(each.headers["webhook-id"], each.body) for each in receiver.received}) == 1

    sender.sweep(timezone.now() + timedelta(days=6))
    assert services.send_again(Delivery.objects.all()) == 1
    sender.sweep(timezone.now() + timedelta(days=8))
    assert not Delivery.objects.exists()


def test_a_receiver_can_ask_for_a_pause_or_say_that_it_is_gone(staff, receiver, hook, send):
    busy, gone = hook("/busy"), hook("/gone")
    receiver.answers = {"/busy": (429, {"Retry-After": "120"}), "/gone": (410, {})}
    schedule(staff)
    send(0)
    receiver.answers.clear()
    send(60)
    assert len(busy()) == 1
    schedule(staff)
    send(125)
    assert (len(busy()), len(gone())) == (3, 1)
    assert [each["active"] for each in ok(staff.get("webhooks/"))["results"]] == [False, True]


def test_a_stalled_receiver_delays_nobody_else(staff, receiver, hook):
    slow, quick = hook("/slow"), hook("/quick")
    receiver.answers["/slow"] = receiver.stall
    for _ in range(3):
        schedule(staff)
    loop = Sender()
    wait_until(lambda: loop.run() or (len(quick()) == 3 and slow()))
    assert len(slow()) == 1
    assert Delivery.objects.filter(webhook__url__endswith="slow", failure="").count() == 3
    receiver.released.set()
    wait_until(lambda: loop.run() or not Delivery.objects.exclude(status="sent"))
    assert len(slow()) == 3


def test_of_two_processes_that_read_a_row_only_one_sends_it(staff, hook, send, monkeypatch):
    got, prepare = hook(), sender._prepare
    schedule(staff)

    def overtaken(delivery, now):
        monkeypatch.setattr(sender, "_prepare", prepare)
        send(0)
        return prepare(delivery, now)

    monkeypatch.setattr(sender, "_prepare", overtaken)
    send(0)
    assert len(got()) == Delivery.objects.get().attempts == 1


def test_an_answer_outlasts_an_outage_and_a_claim_outlasts_a_crash(
    staff, receiver, hook, send, monkeypatch
):
    def away(*args):
        raise OperationalError

    got, loop = hook(), Sender()
    schedule(staff)
    with monkeypatch.context() as outage:
        outage.setattr(sender, "_store", away)
        with pytest.raises(OperationalError):
            wait_until(loop.run)
    loop.run()
    send(100)
    assert len(got()) == 1

    schedule(staff)
    with monkeypatch.context() as crash:
        crash.setattr(Sender, "_call", lambda *args: None)
        Sender().run()
    send(30)
    assert len(got()) == 1
    send(100)
    assert len(got()) == 2


def test_an_erased_name_leaves_the_deliveries_also_after_a_merge(api, staff, hook, send):
    got = hook()
    ana, bo, twin = api.guest("Anastasia"), api.guest("Bo"), api.guest("Twin")
    bo.do(started([ana, bo], visibility="public"), "leave")
    ok(staff.post(f"people/{twin.user['id']}/merge/", source=ana.user["id"]))
    assert ok(twin.get("me/export/"))["named_in_webhooks"][0]["event"] == "match.finished"
    ok(twin.post("me/erase/"), 204)
    send()
    assert [seat["name"] for seat in got()[0]["data"]["seats"]] == ["Former player", "Bo"]
    assert "Anastasia" not in json.dumps(list(Delivery.objects.values("data", "people")))


def test_the_admin_adds_tests_shows_and_deletes(staff, receiver, send, client):
    client.force_login(User.objects.get(username="boss"))
    pages = "/admin/notices/webhook/"
    form = {"url": "https://192.168.1.1/", "events": EVENTS, "language": "en", "active": "on"}
    assert "on the public internet" in client.post(f"{pages}add/", form).text
    page = client.post(f"{pages}add/", form | {"url": f"{receiver.url}/hush"}, follow=True).text
    webhook = Webhook.objects.get()
    assert webhook.secret in page

    receiver.answers["/hush"] = 404, {}
    result = client.post(f"{pages}{webhook.pk}/test/").url
    assert "reload.js" in client.get(result).text
    schedule(staff, name="<b>Bold</b>")
    send()
    page = client.get(result).text
    assert "HTTP 404" in page
    assert "reload.js" not in page
    page = client.get(f"/admin/notices/delivery/{Delivery.objects.latest('pk').pk}/change/").text
    assert "&lt;b&gt;Bold" in page
    assert "A night is scheduled" in client.get(f"/admin/notices/delivery/?to={webhook.pk}").text
    send(40)
    assert "1 message could not be delivered." in client.get("/admin/").text
    assert "hush" not in client.get(pages).text
    client.post(f"{pages}{webhook.pk}/delete/", {"post": "yes"})
    assert not Delivery.objects.exists()
