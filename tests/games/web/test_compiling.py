import pytest
from django.db.models import Count
from django.forms import model_to_dict

from games.accounts.access import devices
from games.accounts.models import Device, User
from games.store.models import Store
from games.web.database.compiling import compiled

pytestmark = pytest.mark.django_db


@pytest.fixture
def two():
    people = [User.objects.create_user(name, display_name=name) for name in ("ana", "ben")]
    for person in (*people, people[1]):
        devices.issue_token(user=person, label="100% '?' %s")
    return people


def values_of(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields}


def test_it_gives_the_models_that_the_orm_gives_in_one_query(two, django_assert_num_queries):
    def build(label, user_id):
        return Device.objects.filter(user=user_id, label=label).select_related("user", "lent_by")

    read = compiled(build)
    for person, count in zip(two, (1, 2), strict=True):
        with django_assert_num_queries(1):
            rows = read("100% '?' %s", person.pk)
            found = [(values_of(row), values_of(row.user), row.lent_by) for row in rows]
        expected = build("100% '?' %s", person.pk)
        assert found == [(values_of(row), values_of(row.user), None) for row in expected]
        assert len(found) == count
    assert read("' OR ''='", two[0].pk) == []


def test_tuples_have_their_columns_in_the_order_asked_and_as_python_values(two):
    def build(name):
        counted = User.objects.filter(username=name).annotate(phones=Count("devices"))
        return counted.values_list("date_joined", "phones", "is_active")

    ((joined, phones, active),) = compiled(build)("ben")
    assert (joined, phones) == (two[1].date_joined, 2)
    assert active is True


def test_it_builds_once_and_reads_anew_each_time():
    built = []
    read = compiled(lambda: built.append(1) or Store.objects.defer("logo"))
    Store.objects.all().delete()
    assert read() == []
    stored = Store.objects.create(name="Dice & Co")
    (found,) = read()
    assert found.get_deferred_fields() == {"logo"}
    assert model_to_dict(found) == model_to_dict(stored)
    assert built == [1]
