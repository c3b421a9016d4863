"""What a player waits for, in a real browser on a slow phone with a slow network."""

import asyncio
import math
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from statistics import median
from typing import Any
from urllib.parse import urlsplit

from playwright.sync_api import Error as BrowserError

from benchmark import poster
from benchmark.poster import BYTES_A_SECOND, LATENCY_SECONDS
from benchmark.run import OTHER, THIS, Run
from benchmark.servers import game_night
from tests.support.browser import SHOP_HOST, Chromium
from tests.support.players import DICE, Player, ok
from tests.support.server import Server

CPU_SLOWER_BY = 4
REPEATS = 3
PATIENCE_SECONDS = 30
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
SCAN, TABLE, LOBBY = "From the scan to the first move", "A table, again", "The lobby, again"
ROUND, POSTER = "From a round's start to its board", f"{poster.PHONES} phones at a poster"
MOST_REQUESTS = {SCAN: 25, TABLE: 4, LOBBY: 4}
FIND = """(selector) => new Promise(function look(give) {
  const found = document.querySelector(selector);
  if (!found?.checkVisibility()) return requestAnimationFrame(() => look(give));
  found.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = found.getBoundingClientRect();
  give([x + width / 2, y + height / 2]);
})"""
# Notes how long after a tap the next frame began, and whether the button looked different in it.
WATCH_TAPS = """addEventListener("click", ({ target, timeStamp }) => {
  const button = target.closest("button") ?? target;
  const look = getComputedStyle(button).filter;
  requestAnimationFrame(() => {
    window.tap = [performance.now() - timeStamp, getComputedStyle(button).filter !== look];
  });
}, { capture: true });"""
HEAD = "| Wait | Checkout | Seconds | Requests | kB |\n|---|---|--:|--:|--:|"


@dataclass
class Wait:
    seconds: float
    # The paths that went over the network, with each redirect and WebSocket, but no prefetch.
    requests: list[str]
    size: int
    # From its last tap to the frame that shows it. Infinite if the next frame did not.
    tap_ms: float = 0


class Phone:
    """With an empty cache, on plain HTTP as in a shop."""

    def __init__(self, chromium: Chromium, server: Server) -> None:
        self.context = chromium.new_context(base_url=f"http://{SHOP_HOST}:{server.port}", **PHONE)
        self.context.set_default_timeout(1000 * PATIENCE_SECONDS)
        self.context.add_init_script(WATCH_TAPS)
        self.page = self.context.new_page()
        self.events: list[tuple[str, Any]] = []
        tools = self.tools = self.context.new_cdp_session(self.page)
        for name in (
            *("requestWillBeSent", "requestServedFromCache", "responseReceived"),
            *("loadingFinished", "webSocketCreated"),
        ):
            tools.on(f"Network.{name}", lambda event, name=name: self.events.append((name, event)))
        tools.send("Network.enable")
        link = {"downloadThroughput": BYTES_A_SECOND, "uploadThroughput": BYTES_A_SECOND / 2}
        link |= {"offline": False, "latency": 1000 * LATENCY_SECONDS}
        tools.send("Network.emulateNetworkConditions", link)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWER_BY})

    @contextmanager
    def waiting(self, waits: dict[str, Wait], name: str) -> Iterator[None]:
        self.page.wait_for_load_state("networkidle")
        self.events.clear()
        began = time.perf_counter()
        yield
        seconds = time.perf_counter() - began
        self.page.wait_for_load_state("networkidle")
        size = sum(e["encodedDataLength"] for kind, e in self.events if kind == "loadingFinished")
        waits[name] = Wait(seconds, self._requests(), size)

    def see(self, selector: str) -> list[float]:
        """Its middle, in the first frame that shows it.

        Playwright's own waits load a large script into each page, on the phone's slow CPU.
        """
        late = f"new Promise((give) => setTimeout(give, {1000 * PATIENCE_SECONDS}, null))"
        ask = {"expression": f"Promise.race([({FIND})({selector!r}), {late}])"}
        ask |= {"awaitPromise": True, "returnByValue": True}
        give_up_at = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < give_up_at:
            with suppress(BrowserError):  # The page was left, so the next one is asked.
                if found := self.tools.send("Runtime.evaluate", ask)["result"].get("value"):
                    return found
        raise TimeoutError(f"{selector} did not show.")

    def tap(self, selector: str) -> None:
        """Playwright's own tap runs its checks on the phone's slow CPU."""
        self.page.touchscreen.tap(*self.see(selector))

    def send_name(self, form: str) -> None:
        self.tap(f"{form} [name=name]")
        self.page.keyboard.insert_text("Ana")
        self.tap(f"{form} button.primary")

    def close(self) -> None:
        self.context.close()

    def _requests(self) -> list[str]:
        left_out = {
            event["requestId"]
            for kind, event in self.events
            if kind == "requestServedFromCache"
            or any(
                event.get("response", {}).get(f"from{each}Cache") for each in ("Disk", "Prefetch")
            )
            or "prefetch" in event.get("request", {}).get("headers", {}).values()
        }
        urls = [
            urlsplit(event.get("request", event)["url"])
            for kind, event in self.events
            if kind in ("requestWillBeSent", "webSocketCreated")
            and event["requestId"] not in left_out
        ]
        return [f"{url.path}?{url.query}".rstrip("?") for url in urls if url.scheme != "data"]


def at_a_table(phone: Phone, host: Player, waits: dict[str, Wait]) -> None:
    page, code = phone.page, host.create()
    version = host.table(code)["version"]

    def next_table(after: int) -> dict[str, Any]:
        """By a long poll, since asking again and again would add its pauses to the wait."""
        return ok(host.get(f"tables/{code}/?after={after}&wait=25"))

    with phone.waiting(waits, SCAN):
        page.goto(f"/t/{code}/")
        phone.send_name("#join")
        assert len(next_table(version)["seats"]) == 2
        version = host.do(code, "start", first_seat=1)["version"]
        phone.tap("#board:not([data-busy]) [data-key=roll]")
        assert next_table(version)["version"] > version
    tap_ms, shown = page.evaluate("tap")
    waits[SCAN].tap_ms = tap_ms if shown else math.inf
    page.goto("/")
    with phone.waiting(waits, TABLE):
        page.goto(f"/t/{code}/")
        phone.see("#board .player-name")
    with phone.waiting(waits, LOBBY):
        page.goto("/")


def at_a_night(phone: Phone, server: Server, host: Player, waits: dict[str, Wait]) -> None:
    page, code = phone.page, ok(host.post("nights/", name="Friday"), 201)["code"]
    ok(server.guest("Ben").post(f"nights/{code}/check-in/"))
    with phone.waiting(waits, POSTER):
        page.goto(f"/n/{code}/")
        phone.send_name("#check-in")
        phone.see("#you")
    with phone.waiting(waits, ROUND):
        ok(host.post(f"nights/{code}/rounds/", game=DICE), 201)
        phone.see("#board .player-name")
    ok(host.post(f"nights/{code}/end/"))


def visit(chromium: Chromium, server: Server, host: Player) -> dict[str, Wait]:
    waits: dict[str, Wait] = {}
    with chromium.in_use():
        with closing(Phone(chromium, server)) as phone:
            at_a_table(phone, host, waits)
        with closing(Phone(chromium, server)) as phone:
            at_a_night(phone, server, host, waits)
    code = ok(host.post("nights/", name="Friday"), 201)["code"]
    waits[POSTER].seconds = asyncio.run(poster.crowd(server.port, code, waits[POSTER].requests))
    assert ok(host.get(f"nights/{code}/"))["present"] == poster.PHONES
    return waits


def phone(run: Run) -> None:
    with ExitStack() as stack:
        servers = {
            name: stack.enter_context(game_night(checkout=checkout)).servers[0]
            for name, checkout in run.checkouts.items()
        }
        hosts = {name: server.owner() for name, server in servers.items()}
        chromium = stack.enter_context(closing(Chromium()))
        turns = [
            {name: visit(chromium, server, hosts[name]) for name, server in servers.items()}
            for _ in range(REPEATS if run.seconds > 1 else 1)
        ]
    rows = []
    for wait in (SCAN, TABLE, LOBBY, ROUND, POSTER):
        seconds = {name: median(turn[name][wait].seconds for turn in turns) for name in servers}
        for name, waits in turns[-1].items():
            figures = (
                f"{seconds[name]:.2f} | {len(waits[wait].requests)} | {waits[wait].size / 1e3:.0f}"
            )
            rows.append(f"| {wait} | {name} | {figures} |")
        if wait in MOST_REQUESTS:
            requests = max(len(turn[THIS][wait].requests) for turn in turns)
            run.report.target(f"{wait}: requests", requests, at_most=MOST_REQUESTS[wait])
        if run.beside and wait in (SCAN, ROUND, POSTER):
            name = f"{wait}: seconds ÷ the other checkout's"
            run.report.target(name, seconds[THIS] / seconds[OTHER], at_most=0.33)
    run.report.note("\n".join([HEAD, *rows]))
    taps = [turn[THIS][SCAN].tap_ms for turn in turns]
    run.report.target("Taps on Roll that the next frame missed", taps.count(math.inf), at_most=0)
    run.report.note(f"The frame that shows a tap on Roll began {median(taps):.0f} ms after it.")
    for wait in (SCAN, ROUND):
        names = [
            path.split("?")[0].split("/", 3)[-1] or path for path in turns[-1][THIS][wait].requests
        ]
        run.report.note(f"{wait}: {', '.join(names)}")
