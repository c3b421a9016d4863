"""A night, as a test drives it through the API."""

from games.tables import services
from games.tables.decide.state import Action
from tests.support.players import DICE, ok

SHORT = {"goal": 5}


def bank_early(moves):
    """Rolls once and stops, where there is a choice."""
    return next((move for move in moves if move["type"] == "stop"), moves[0])


class Evening:
    def __init__(self, host, new_guest, **body):
        self.host, self.new_guest = host, new_guest
        self.code = ok(host.post("nights/", **{"name": "Fright Friday", **body}), 201)["code"]
        self.people = {}

    def arrive(self, *names, **body):
        for name in names:
            player = self.new_guest(name)
            you = ok(player.post(f"nights/{self.code}/check-in/", **body))["you"]
            player.id, self.people[you["name"]] = you["player"], player
        return self

    def crowd(self, count):
        return self.arrive(*(f"P{len(self.people) + number}" for number in range(count)))

    def post(self, route, /, **body):
        return self.host.post(f"nights/{self.code}/{route}/", **body)

    def act(self, route, /, **body):
        return ok(self.post(route, **body))

    def act_on(self, who, route, /, **body):
        return self.act(f"players/{self.player(who)['player']}/{route}", **body)

    def round(self, game=DICE, **body):
        """The codes of the new round's tables."""
        return ok(self.post("rounds", game=game, **body), 201)["tables"]

    def seen_by(self, name=None):
        return ok((self.people[name] if name else self.host).get(f"nights/{self.code}/"))

    def console(self):
        return ok(self.host.get(f"nights/{self.code}/console/"))

    def player(self, name):
        return next(each for each in self.console()["players"] if each["name"] == name)

    def names_at(self, code):
        return [seat["name"] for seat in self.host.table(code)["seats"]]

    def points(self):
        return {row["name"]: row["points"] for row in self.seen_by()["standings"]}

    def finish(self, code, order=None):
        """Ends a match with its people in this order, or by seat, as the losers give up."""
        order = order or self.names_at(code)
        self.move_once(code)
        for name in reversed(order[1:]):
            self.people[name].do(code, "leave")
        return order

    def move_once(self, code):
        """A match in which nobody has moved gives no points."""
        table = self.host.table(code)
        self.people[table["seats"][table["to_act"]]["name"]].move(code, lambda moves: moves[0])

    def rank(self, code, order=None):
        """Ends a match in this order with no forfeit, in the test's own process."""
        names = self.names_at(code)
        order = order or names
        self.move_once(code)

        def decide(draft):
            draft.action = Action("call_time")
            draft.finish(tuple(order.index(name) + 1 for name in names), called_time=True)

        services.change(code, decide)
        return order

    def play_out(self, code, choose=bank_early):
        table = self.host.table(code)
        while table["status"] == "playing":
            table = self.people[table["seats"][table["to_act"]]["name"]].move(code, choose)
        return table
