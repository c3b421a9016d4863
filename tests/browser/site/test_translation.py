import os
import re
import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.server import ROOT, own_server

CALL = re.compile(r'\bn?gettext\(\s*"((?:[^"\\]|\\.)*)"')


def django_admin(folder, *arguments):
    environment = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", "django", *arguments]
    subprocess.run(command, cwd=folder, env=environment, check=True)


def translate(catalog, english, dutch):
    entry = f'msgid "{english}"\nmsgstr "'
    assert entry in catalog.read_text()
    catalog.write_text(catalog.read_text().replace(entry, entry + dutch))


def test_strings_are_extracted_and_a_catalog_reaches_the_page(devices, tmp_path):
    if not shutil.which("xgettext"):
        pytest.skip("Needs GNU gettext: install the package gettext.")
    for folder in [ROOT / "templates", *ROOT.glob("*/static")]:
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT))
    (tmp_path / "locale").mkdir()
    for domain in ("django", "djangojs"):
        django_admin(tmp_path, "makemessages", "-l", "nl", "-d", domain, "--no-wrap")
    catalogs = tmp_path / "locale/nl/LC_MESSAGES"

    extracted = (catalogs / "djangojs.po").read_text()
    marked = {text for path in tmp_path.rglob("*.js") for text in CALL.findall(path.read_text())}
    assert len(marked) > 100
    assert {text for text in marked if f'msgid "{text}"' not in extracted} == set()

    translate(catalogs / "django.po", "Sit down", "Ga zitten")
    translate(catalogs / "djangojs.po", "Host", "Gastheer")
    django_admin(tmp_path, "compilemessages")
    # The server reads its list of languages when it starts.
    shutil.copytree(tmp_path / "locale", tmp_path / "data/locale")
    with own_server(tmp_path / "data") as server:
        phone = devices.phone(locale="nl-NL", base_url=server.url)
        phone.goto(f"/t/{server.guest().create()}/")
        expect(phone.locator("html")).to_have_attribute("lang", "nl")
        expect(phone.get_by_role("button", name="Ga zitten")).to_be_visible()
        expect(phone.locator("#seats")).to_contain_text("Gastheer")
        phone.close()
