from games.accounts import services, signals
from games.accounts.models import User
from games.tables import staff
from games.tables.models import Table
from tests.support.players import seated, started


def test_a_new_name_shows_at_open_tables(api):
    ana = api.guest("Ana")
    code = ana.create()
    services.rename(user=User.objects.get(pk=ana.user["id"]), display_name="Anna")
    assert ana.table(code)["seats"][0]["name"] == "Anna"


def test_erasing_leaves_the_name_at_no_table_and_stalls_none(api):
    gone, ben, cy = api.guest("Zebedee"), api.guest("Ben"), api.guest("Cy")
    playing, walked_out, closed = (
        started([gone, ben, cy]),
        started([gone, ben, cy]),
        seated([gone, ben]),
    )
    gone.do(walked_out, "leave")
    staff.close(code=closed)
    signals.erasing.send(User, user=User.objects.get(pk=gone.user["id"]), name="Erased")
    assert not Table.objects.filter(state__contains="Zebedee").exists()
    assert ben.table(playing)["to_act"] == 1
    assert [seat["name"] for seat in ben.table(closed)["seats"]] == ["Erased", "Ben"]
