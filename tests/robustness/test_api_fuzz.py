"""Schemathesis against the real server, as a player and as the owner."""

from collections import defaultdict
from itertools import count
from random import Random
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
import schemathesis
from hypothesis import given
from schemathesis import GenerationMode

from tests.robustness import junk, routes
from tests.robustness.conformance import breaches, path_values
from tests.support.players import ok

pytestmark = junk.MARKS

SIGN_INS = {"sign_in", "sign_in_as_guest", "sign_in_by_link", "register"}
SIGN_OUTS = {"sign_out", "revoke_device", "change_password", "become_member", "erase_me"}
OPEN_STORE = {"registration_open": True, "chat_enabled": True}
KINDS = [
    ("waiting", "playing", "finished", "private", "night_table", "draft_table"),
    ("playing_match", "finished_match", "private_match"),
    ("night", "draft"),
]


def generated(operation, mode, amount):
    cases = []

    @junk.seeded(amount)
    @given(operation.as_strategy(generation_mode=mode))
    def collect(case):
        cases.append(case)

    collect()
    return cases


def _would_wait(seconds):
    """A long poll that is taken at its word would only make the test sleep."""
    try:
        return float(seconds) > 0.05
    except (TypeError, ValueError):
        return False


class Fuzzer:
    def __init__(self, world, http):
        self.world, self.http = world, http
        self.random, self.numbers = Random(junk.SEED), count()
        self.statuses, self.faults = defaultdict(list), []
        self.schema = schemathesis.openapi.from_dict(ok(world.owner.get("schema/")))
        self.schema.config.generation.update(with_security_parameters=False)
        self.rows = {}
        for row in routes.API:
            path = urlsplit(row.filled(world.values)[0]).path
            if found := self.schema.find_operation_by_path(row.method, path):
                self.rows.setdefault(found.label, (found, row))
        self.cases = {label: self._generate(found) for label, (found, _) in self.rows.items()}

    def round(self, number):
        """The first keeps the table's order, in which nothing is gone before it is needed."""
        values, labels = dict(routes.furnished(self.world).values), list(self.rows)
        if number:
            self.random.shuffle(labels)
        for label in labels:
            operation, row = self.rows[label]
            if number:
                values |= {
                    name: self.world.values[self.random.choice([name, *kind])]
                    for kind in KINDS
                    for name in kind
                }
            address, body = row.filled(values)
            real = path_values(operation, urlsplit(address).path)
            query = dict(parse_qsl(urlsplit(address).query))
            for case in self._own_cases(operation, real, query, body):
                self._send(case)
            for case in self.cases[label][number :: junk.ROUNDS]:
                if self.random.random() < 0.8 or self._names_our_people(case):
                    case.path_parameters = real
                self._send(case)

    def _generate(self, operation):
        takes_more = list(operation.body) or list(operation.query)
        if not takes_more:
            return []
        amount = 3 * junk.ROUNDS
        # The first example is always the emptiest.
        return [case for mode in GenerationMode for case in generated(operation, mode, amount)[1:]]

    def _own_cases(self, operation, real, query, body):
        """What no schema leads to: a request that fits the state, and others that nearly do."""
        valid = {"path_parameters": real} | ({} if body is None else {"body": body})
        yield operation.Case(**valid, query=query)
        if isinstance(body, dict):
            for _ in range(2):
                yield operation.Case(**valid | {"body": junk.spoil(body, self.random)})
        if names := [parameter.name for parameter in operation.query]:
            yield operation.Case(**valid, query={self.random.choice(names): self._url_text()})
        if real:
            place = self.random.choice(list(real))
            odd = self.random.choice(junk.INTEGERS[5:]) if real[place].isdigit() else "%00"
            yield operation.Case(**valid | {"path_parameters": real | {place: odd}})

    def _url_text(self):
        return junk.text(self.random).encode(errors="surrogatepass")

    def _names_our_people(self, case):
        return self._is_ours((case.path_parameters or {}).get("user_id"))

    def _is_ours(self, user_id):
        return any(str(user_id) == str(p.user["id"]) for p in self.world.people.values() if p.user)

    def _callers(self, name):
        if name in SIGN_INS:
            return [self.world.owner]
        if name == "change_password":
            return [self.world.new_member(f"spare{next(self.numbers)}")]
        if name in SIGN_OUTS:
            return [self.world.anonymous().as_guest("Spare")]
        return [self.world.people["host"], self.world.owner]

    def _send(self, case):
        name = case.operation.definition.raw["operationId"]
        body = case.body if isinstance(case.body, dict) else {}
        if name == "merge_people" and self._is_ours(body.get("source")):
            return  # That account would be gone for the rest of the run.
        if _would_wait((case.query or {}).get("wait")):
            case.query["wait"] = 0.05
        for person in self._callers(name):
            if name == "revoke_device" and not self.statuses[name]:
                case.path_parameters = {
                    "device_id": ok(person.get("me/devices/"))["results"][0]["id"]
                }
            response = case.call(
                base_url=str(person.http.base_url),
                session=self.http,
                headers={"Authorization": f"Bearer {person.token}"},
            )
            if name == "change_store":
                ok(self.world.owner.post("store/", door="open", **OPEN_STORE))
            self.statuses[name].append(response.status_code)
            sent = f"{case.method} {response.request.url:.300} {case.body!a:.300}"
            self.faults += [f"{sent}: {each}" for each in breaches(case, response)]


@pytest.fixture
def fuzzer(served_world):
    with requests.Session() as http:
        http.trust_env = False
        yield Fuzzer(served_world, http)


def test_every_answer_fits_the_schema_and_none_is_a_server_error(fuzzer):
    for number in range(junk.ROUNDS):
        fuzzer.round(number)
    print(sum(map(len, fuzzer.statuses.values())), "requests")
    assert not fuzzer.faults, "\n".join(fuzzer.faults)

    operations = [each.ok().definition.raw for each in fuzzer.schema.get_all_operations()]
    seen = {each["operationId"]: set(fuzzer.statuses[each["operationId"]]) for each in operations}
    assert not {name: got for name, got in seen.items() if not got & {200, 201, 204, 409}}
    assert {name for name, got in seen.items() if 401 in got} <= SIGN_INS
