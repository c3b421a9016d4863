"""Arbitrary paths, queries and form values at the site's pages and the admin."""

import html
import re
from random import Random
from urllib.parse import quote, urlencode

from django.test import Client

from tests.robustness import junk, routes
from tests.robustness.world import World, undone

pytestmark = junk.MARKS

FORM = "application/x-www-form-urlencoded"
SITE_QUERY = "next code game cursor season rows commitment night since until page"
ADMIN_QUERY = "next _popup _to_field _changelist_filters p app_label model_name field_name term"
LIST_QUERY = "q o p all e _facets _popup _to_field id id__in pk__gt"
# What the lists link to, and what can be typed beside it.
FILTERS = {
    "accounts/user": "kind username__regex email__in last_login__year date_joined__gte",
    "tables/table": "status__exact status__regex status__in public__exact public__isnull",
    "history/match": "game player night night__regex rated__exact started_at__gte "
    "started_at__lt started_at__year started_at__range started_at__date",
    "history/season": "name__iregex starts_on starts_on__year",
    "nights/night": "starts_at__year starts_at__month starts_at__day starts_at__gte code__regex",
    "not_another_zombie/box": "zombie zombie__range",
}
# An anonymous visitor is asked for a name; the owner gets furthest elsewhere.
VISITED = ("/account/register/", "/account/sign-in/", "/admin/login/", "/new/", "/t/", "/join/")


def encoded(fields):
    return urlencode(fields, doseq=True, errors="surrogatepass")


def query_names(row):
    if (model := row.path.removeprefix("/admin/").rstrip("/")) in FILTERS:
        return f"{LIST_QUERY} {FILTERS[model]}".split()
    return (ADMIN_QUERY if row.path.startswith("/admin/") else SITE_QUERY).split()


def attempts(row, values, random):
    """(address, form) pairs, each a valid request with something spoilt."""
    path, form = row.filled(values)
    path, names = path.partition("?")[0], query_names(row)
    is_list = "q" in names
    for _ in range(8 if is_list else 1):
        query = {name: junk.text(random) for name in random.sample(names, random.randint(1, 3))}
        yield f"{path}?{encoded(query)}", form
    if "{" in row.path or "/1/" in row.path:
        odd = quote(junk.text(random), safe="", errors="surrogatepass").replace(".", "%2E")
        yield (
            row.path.replace("/1/", "/{one}/").format_map(dict.fromkeys([*values, "one"], odd)),
            form,
        )
    for _ in range(min(2 * len(form or {}), 5)):
        yield path, junk.spoil(form, random, junk.text)


def failure(person, method, address, form):
    # httpx cannot pass a path beyond Latin-1 to an application in this process.
    browser = Client(headers=World.cookie(person))
    with undone():
        try:
            status = browser.generic(method, address, encoded(form or {}), FORM).status_code
        except Exception as error:
            status = error
    if isinstance(status, Exception) or status >= 500:
        return f"{status!r:.100} from {method} {address:.200} {form!a:.300}"
    return None


def test_no_page_answers_with_a_server_error(world):
    random, failures = Random(junk.SEED), []
    rows = [row for row in (*routes.PAGES, *routes.ADMIN) if row.path != "/readyz"]
    for row in rows * junk.ROUNDS:
        person = world.people["anonymous" if row.path.startswith(VISITED) else "owner"]
        for address, form in attempts(row, world.values, random):
            failures.append(failure(person, row.method, address, form))
    print(len(failures), "requests")
    assert not any(failures), "\n".join(filter(None, failures))


def test_the_admin_takes_every_filter_that_it_links_to(world):
    browser = Client(headers=World.cookie(world.owner))
    for model in ("accounts/user", "tables/table", "history/match", "nights/night"):
        page = browser.get(f"/admin/{model}/").text
        links = {html.unescape(link) for link in re.findall(r'href="(\?(?!o=)[^"]+)"', page)}
        assert links
        for link in links:
            assert browser.get(f"/admin/{model}/{link}").status_code == 200, link
