import re
import shutil
import subprocess

import pytest
from django.templatetags.static import static

from config.assets import build, joining
from config.templatetags import assets
from tests.support.players import ok

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Needs Node.")

MODULES = {
    "site/js/count.js": """/**
 * Counts.
 */
let count = Number(escape("0"));
  // From one. /*
export const next = () => ++count;
export const art = new URL("../art.svg", import.meta.url).pathname;
""",
    "site/page.js": """import "./js/count.js";
import {
  art,
  next,
  next as more,
} from "./js/count.js";
export { next } from "./js/count.js";
import * as counting from "./js/count.js";
export class Page {}
export const escape = counting.next;
export { art as picture };
export async function first() {
  return [more(), art];
}
""",
    "outside/board.js": """import * as page from "../site/page.js";
import { next } from "../site/js/count.js";
console.log(JSON.stringify([Object.keys(page), await page.first(), next(), page.next()]));
""",
}


@pytest.fixture
def rebuilt():
    def rebuild():
        build.sources.cache_clear()
        build.digest.cache_clear()

    yield rebuild
    rebuild()


@needs_node
def test_a_script_that_imports_joined_modules_sees_what_it_would_without(tmp_path):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    sources = {name: text.encode() for name, text in MODULES.items()}
    joined = {name: joining.script(sources, name) for name in sources if name.startswith("site/")}
    said = []
    for files in (sources, joined):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        said.append(subprocess.check_output(["node", tmp_path / "outside/board.js"], text=True))
    assert not re.search(rb"(?m)^import|Counts|From one", joined["site/page.js"])
    exports = '["Page","escape","first","next","picture"]'
    assert said == [f'[{exports},[1,"{tmp_path}/site/art.svg"],2,3]\n'] * 2


@pytest.mark.parametrize(
    "text",
    ["export let n = 0;", "export default 1;", 'import "./a.js";', 'import "./missing.js";'],
)
def test_what_joining_would_change_is_refused(text):
    with pytest.raises(ValueError, match=r"a\.js|missing\.js"):
        joining.script({"a.js": text.encode()}, "a.js")


@needs_node
def test_all_our_modules_are_joined(caplog, rebuilt):
    rebuilt()
    sources = build.sources()
    built = {name: build.built(name) for name in sources if name.endswith(".js")}
    assert not caplog.text
    unjoined = [name for name, script in built.items() if re.search(rb"(?m)^import ", script)]
    assert not unjoined
    assert built["games/site/floor.js"] == sources["games/site/floor.js"]
    # Joining drops indentation, which would change a string that spans lines.
    assert not any(line.count(b"`") % 2 for s in built.values() for line in s.splitlines())
    parse = ["node", "--check", "--input-type=module"]
    for name in ("tables/page.js", "nights/console.js"):
        subprocess.run(parse, input=built[name], check=True)


def test_a_style_takes_in_its_imports_and_small_pictures_or_stays_as_it_is():
    sources = {
        "game/a.css": b'@import url("b.css");\r\na { top: url("big.svg") }',
        "game/b.css": b'b { top: url("../art/dot.svg") }',
        "game/print.css": b'@import "b.css";\n@import "b.css" print;',
        "game/big.svg": bytes(joining.INLINE_BYTES + 1),
        "art/dot.svg": b'<svg fill="#fff"/>',
    }
    assert joining.style(sources, "game/a.css").decode().splitlines() == [
        'b { top: url("data:image/svg+xml,%3Csvg fill=%22%23fff%22/%3E") }',
        'a { top: url("big.svg") }',
    ]
    assert joining.style(sources, "game/print.css") == sources["game/print.css"]


def test_an_edit_of_an_outside_game_gives_every_file_a_new_address(
    settings, tmp_path, monkeypatch, rebuilt
):
    folders = build.folders() | {"hats": tmp_path}
    monkeypatch.setattr(build, "folders", lambda: folders)
    settings.GAME_APPS = [*settings.GAME_APPS, "hats"]
    addresses = set()
    for text in ("one", "two", "one"):
        (tmp_path / "board.js").write_text(text)
        rebuilt()
        addresses.add((static("board.js"), static("games/js/dom.js")))
    assert [len(set(each)) for each in zip(*addresses, strict=True)] == [2, 2]
    settings.DEBUG = True
    assert static("board.js") == "/static/board.js"


@pytest.mark.xdist_group("talkative")
def test_only_a_file_under_todays_digest_is_kept_for_good(talkative):
    http = talkative.anonymous().http
    today, name = re.search(r'"/static/(\w+/)(games/site/site.js)"', http.get("/").text).groups()
    kept = http.get(f"/static/{today}{name}")
    assert "immutable" in kept.headers["Cache-Control"]
    assert kept.headers["Content-Encoding"] == "gzip"
    assert kept.content == build.built(name)
    plain = http.get(f"/static/{today}{name}", headers={"Accept-Encoding": "identity"})
    assert (plain.content, plain.headers.get("Content-Encoding")) == (kept.content, None)
    picture = http.get(f"/static/{today}zombie_dice/pieces/red.png")
    assert "immutable" in picture.headers["Cache-Control"]
    for other in ("", "0" * build.DIGEST_LENGTH + "/"):
        stale = http.get(path := f"/static/{other}{name}")
        assert (stale.content, stale.headers["Cache-Control"]) == (
            build.sources()[name],
            "max-age=0, public",
        )
        assert http.get(path, headers={"If-None-Match": stale.headers["ETag"]}).status_code == 304


def test_a_phone_that_has_checked_in_fetches_the_tables_files_ahead(api):
    night, ana = (
        ok(api.member("host", is_helper=True).post("nights/", name="Friday"), 201),
        api.anonymous(),
    )
    page = ana.http.get(path := f"/n/{night['code']}/")
    assert page.headers["Content-Encoding"] == "gzip"
    assert "prefetch" not in page.text
    form = {
        "name": "Ana",
        "intent": "check_in",
        "csrfmiddlewaretoken": ana.http.cookies["csrftoken"],
    }
    page = ana.http.post(path, data=form, follow_redirects=True)
    ahead = re.findall(rf'rel="prefetch" href="/static/{build.digest()}/(.*?)"', page.text)
    assert {"zombie_dice/board.js", *assets.TABLE_PAGE} <= set(ahead)


def test_only_our_own_styles_go_into_a_page_and_their_links_still_hold(
    settings, tmp_path, monkeypatch, rebuilt
):
    (tmp_path / "hats.css").write_text("b { top: url(hat.png) }")
    folders = build.folders() | {"hats": tmp_path}
    monkeypatch.setattr(build, "folders", lambda: folders)
    settings.GAME_APPS = [*settings.GAME_APPS, "hats"]
    rebuilt()
    assert build.style_for_page(static("hats.css")) is None
    ours = [name for name in build.sources() if name.endswith(".css") and name != "hats.css"]
    text = "".join(build.style_for_page(static(name)) for name in ours)
    links = re.findall(r'(?:url\(|@import (?!url))"?([^")]*)', text)
    linked = {link for link in links if not link.startswith(("data:", "%23"))}
    assert static("games/fonts/shamble.woff2") in linked
    assert linked <= set(map(static, build.sources()))
    assert "</style" not in text
