import html
import io
import math
import re

import pytest
from PIL import Image, ImageChops

from games.homescreen import icons
from games.store import logos
from games.store.models import Store
from tests.support.nights import Evening
from tests.support.players import seated
from tests.support.seasons import Season

NAME = 'Dice & "Dragons" </script>'


def logo(size, colour, margin=None):
    picture = Image.new("RGBA", size, margin or colour)
    picture.paste(colour, (size[0] // 4, size[1] // 4, size[0] * 3 // 4, size[1] * 3 // 4))
    file = io.BytesIO()
    picture.save(file, "PNG")
    return logos.redraw(io.BytesIO(file.getvalue()))


def opened(file):
    return Image.open(io.BytesIO(file))


def preview(client, path):
    page = client.get(path, follow=True).text
    found = re.findall(r'<meta property="og:(\w+)" content="([^"]*)">', page)
    return {name: html.unescape(value) for name, value in found}


def test_the_manifest_leads_to_icons_that_follow_the_logo(client, db, monkeypatch):
    store = Store.objects.create(name=NAME)
    first = client.get("/manifest.webmanifest").json()
    assert (first["name"], first["display"], first["start_url"]) == (NAME, "standalone", "/")
    store.set_logo(logo((60, 60), "red"))
    store.save()
    drawn, draw = [], icons.draw
    monkeypatch.setattr(icons, "draw", lambda picture: drawn.append(1) or draw(picture))
    listed = client.get("/manifest.webmanifest").json()["icons"]
    assert {(icon["sizes"], icon["purpose"]) for icon in listed} == {
        (sizes, purpose) for sizes in ("192x192", "512x512") for purpose in ("any", "maskable")
    }
    for icon, old in zip(listed, first["icons"], strict=True):
        assert client.get(old["src"])["Location"] == icon["src"]
        picture = opened(client.get(icon["src"]).content)
        assert "{}x{}".format(*picture.size) == icon["sizes"]
        assert picture.getpixel((96, 96)) == pytest.approx((255, 0, 0), abs=4)
    apple = opened(client.get("/apple-touch-icon.png").content)
    assert (apple.size, apple.mode) == ((180, 180), "RGB")
    assert opened(client.get("/favicon.ico").content).info["sizes"] == {
        (n, n) for n in (16, 32, 48)
    }
    assert len(drawn) == 1
    assert client.get(f"/icons/{store.logo_digest}/favicon.png").status_code == 404


@pytest.mark.parametrize(
    ("picture", "ground"),
    [
        (icons.MORT, icons.NIGHT),
        (logo((380, 40), "black", margin="#0000"), icons.BONE),
        (logo((40, 380), "white", margin="#0000"), icons.NIGHT),
        (logo((64, 64), "black", margin="white"), (255, 255, 255)),
    ],
    ids=["default", "dark", "light", "on its own ground"],
)
def test_a_maskable_icon_shows_the_whole_logo_in_the_safe_circle(picture, ground):
    icon = opened(icons.draw(picture)["maskable-192"])
    assert icon.getpixel((0, 0)) == pytest.approx(ground, abs=3)
    difference = ImageChops.difference(icon, Image.new("RGB", icon.size, ground)).convert("L")
    left, top, right, bottom = difference.point(lambda level: level > 40 and 255).getbbox()
    assert 0.35 * 192 < math.hypot(right - left, bottom - top) <= 0.8 * 192
    assert (left + right, top + bottom) == pytest.approx((192, 192), abs=3)


def test_a_logo_of_one_clear_pixel_still_gives_icons():
    assert opened(icons.draw(logo((1, 1), "#0000"))["apple"]).size == (180, 180)


def test_previews_name_nobody_and_tell_nothing_private(client, api):
    Store.objects.create(name=NAME, time_zone="Europe/Madrid")
    owner, players = api.member("owner", is_staff=True), [api.guest("Ana"), api.guest("Ben")]
    when = {"starts_at": "2091-01-05T18:00:00Z"}
    secret = Evening(owner, api.guest, name="Ana's party", listed=False).arrive("Cy", "Di")
    private = [
        f"/t/{seated(players, visibility='private')}/",
        f"/t/{secret.round()[0]}/",
        f"/t/{seated(players, visibility='private')}/tv/",
        f"/n/{secret.code}/",
        f"/n/{secret.code}/poster/",
    ]
    invitation = preview(client, private[0])
    assert invitation["title"] == f"An invitation from {NAME}"
    assert [preview(client, path) for path in private] == [invitation] * len(private)
    assert client.get(invitation["image"])["Content-Type"] == "image/png"
    assert invitation["image"].startswith("http://testserver/")

    table = preview(client, f"/t/{seated(players)}/")
    assert table["title"] == f"Zombie Dice at {NAME}"
    assert not re.search(r"\b(Ana|Ben)\b", str(table))
    night = preview(client, f"/n/{Evening(owner, api.guest, **when).code}/")
    assert night["title"] == "Fright Friday"
    assert night["description"].endswith("on Jan. 5, 2091, at 7 p.m. (CET).")
    series = Season(owner, api.guest, name="Grave League", **when)
    for page in ("", "league/"):
        assert "Grave League" in preview(client, f"/s/{series.code}/{page}")["title"]


def test_the_worker_is_the_same_for_everyone_and_changes_with_its_page(client, admin_client):
    before = client.get("/service-worker.js")
    assert before["Cache-Control"] == "no-cache"
    assert admin_client.get("/service-worker.js").text == before.text
    Store.objects.create(name="<script>alert(1)</script>")
    assert "&lt;script&gt;alert(1)" in client.get("/service-worker.js").text
