"""The service as the compose file sets it up, behind the real Caddy with the real Caddyfile."""

import json
import os
import re
import shutil
import ssl
import subprocess
from types import SimpleNamespace

import httpx
import pytest
import yaml

from config.upkeep import visit
from config.upkeep.findings import Finding
from tests.config.migrated import migrated
from tests.support import parts
from tests.support.players import Player, ok, started
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.xdist_group("proxy")

COMPOSE = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())["services"]
METRICS_TOKEN = "metrics" * 5


def environment_of(service, **variables):
    return {
        name: re.sub(r"\$\{(\w+).*?\}", lambda found: variables.get(found[1], ""), value)
        for name, value in COMPOSE[service]["environment"].items()
    }


def confined(config, port):
    """Caddy would otherwise listen on every interface and on port 80, and edit the trust store."""
    (server,) = config["apps"]["http"]["servers"].values()
    server |= {"listen": [f"127.0.0.1:{port}"], "automatic_https": {"disable_redirects": True}}
    config["apps"]["pki"] = {"certificate_authorities": {"local": {"install_trust": False}}}
    return config


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    if not shutil.which("caddy"):
        pytest.skip("Needs Caddy: apt install caddy, or brew install caddy.")
    folder, port = tmp_path_factory.mktemp("proxy"), parts.free_port()
    url = f"https://localhost:{port}"
    variables = {
        "GAMENIGHT_PUBLIC_URL": url,
        "GAMENIGHT_LOG_LEVEL": "info",
        "GAMENIGHT_METRICS_TOKEN": METRICS_TOKEN,
    }
    on_sqlite = {"DATABASE_URL": "", "REDIS_URL": ""}
    with Server(
        migrated(folder / "data"), **environment_of("web1", **variables) | on_sqlite
    ) as server:
        environment = environment_of("proxy", **variables) | {
            # The first of the two processes is down.
            "GAMENIGHT_PROCESSES": f"127.0.0.1:{parts.free_port()} 127.0.0.1:{server.port}",
            "HOME": str(folder),
            "PATH": os.environ["PATH"],
        }
        adapt = ["caddy", "adapt", "--config", ROOT / "deploy/Caddyfile"]
        config = json.loads(subprocess.check_output(adapt, env=environment))
        (folder / "caddy.json").write_text(json.dumps(confined(config, port)))
        run, log = ["caddy", "run", "--config", folder / "caddy.json"], folder / "caddy.log"
        with log.open("w") as output:
            caddy = subprocess.Popen(run, env=environment, stdout=output, stderr=output)
        try:
            parts.wait_until(lambda: "certificate obtained" in log.read_text(), what="Caddy")
            root = next(folder.rglob("root.crt"))
            trust = ssl.create_default_context(cafile=root)
            yield SimpleNamespace(url=url, server=server, root=root, trust=trust, log=log)
        finally:
            caddy.kill()
            caddy.wait()


def visitor(site, address="127.0.0.1"):
    transport = httpx.HTTPTransport(verify=site.trust, local_address=address)
    return Player(httpx.Client(base_url=site.url, transport=transport, timeout=30))


def test_a_move_reaches_a_socket_over_tls(site):
    ana, ben = visitor(site).as_guest("Ana"), visitor(site).as_guest("Ben")
    code = started([ana, ben])
    with ben.watch(code, ssl=site.trust) as socket:
        moved = ana.move(code)
        assert socket.next("update")["table"]["version"] == moved["version"]
    assert moved["join_url"].startswith(f"{site.url}/t/")


def test_a_browser_sends_a_form_and_its_cookie_signs_a_socket_in(site):
    code, browser = visitor(site).as_guest("Ana").create(), visitor(site)
    page = browser.http.get(f"/t/{code}/")
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    form = {"name": "Ben", "csrfmiddlewaretoken": browser.http.cookies["csrftoken"]}
    joined = browser.http.post(f"/t/{code}/", data=form, headers={"Origin": site.url})
    assert joined.status_code == 302
    assert all("Secure" in cookie for cookie in joined.headers.get_list("Set-Cookie"))
    cookie = {"Cookie": f"sessionid={browser.http.cookies['sessionid']}"}
    with browser.watch(code, ssl=site.trust, origin=site.url, headers=cookie) as socket:
        assert socket.table["you"]["seat"] == 1


def test_limits_count_the_clients_own_address_whatever_it_claims(site):
    guesser, neighbour = visitor(site, "127.0.0.2"), visitor(site, "127.0.0.3")
    code = neighbour.as_guest("Ana").create()

    def guess(number):
        claim = {"X-Forwarded-For": f"192.0.2.{number % 250}"}
        return guesser.http.get("/api/v1/tables/222222/", headers=claim).status_code

    assert 429 in map(guess, range(1000))
    assert "127.0.0.2 GET /api/v1/tables/<str:code>/ 429" in site.server.log
    assert "192.0.2." not in site.server.log
    assert ok(visitor(site, "127.0.0.3").get(f"tables/{code}/"))["code"] == code
    with guesser.socket(
        "tables/222222/", ssl=site.trust, source_address=("127.0.0.3", 0)
    ) as socket:
        assert socket.close_code() == 4404


def test_the_doctor_visits_the_site_and_checks_its_certificate(site, monkeypatch):
    assert "no certificate that phones trust" in visit.findings(site.url)[0].text
    monkeypatch.setenv("SSL_CERT_FILE", str(site.root))
    assert visit.findings(site.url) == [Finding(f"Pages and live updates work at {site.url}/")]


def test_metrics_are_for_the_inside_and_pages_are_for_tls(site):
    token = {"Authorization": f"Bearer {METRICS_TOKEN}"}
    for path in ("/metrics", "/metrics/", "/%6detrics"):
        assert visitor(site).http.get(path, headers=token).status_code == 404
    inside = site.server.anonymous().http
    assert inside.get("/metrics", headers=token | {"Host": "web1:8000"}).status_code == 200
    assert inside.get("/rules/").headers["Location"] == f"{site.url}/rules/"
