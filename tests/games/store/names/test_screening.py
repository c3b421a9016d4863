import pytest

from games.store import names
from games.store.models import Store
from games.store.names.rudeness import word_filter
from games.store.names.screening import MASK, is_allowed
from games.store.names.stand_ins import FRIENDLY_NAMES
from tests.games.store.names import real_names

RUDE = """
    fuck,FUCK you,f u c k,f.u.c.k,fuuuuck,f*ck,fUcK,sh1t,$h!t,shit!,5h1t,a55hole,ａｓｓ,𝐟𝐮𝐜𝐤,fück,
    сunt,motherfucker99,xXfuckXx,BigDick,Big Dick,dickhead,shitlord,SirShitALot,b1tch,cunts,n1gger,
    Hitler,blow job,🖕,puta,Hijo de Puta,hijodeputa,pvta,m1erda,cabrón,CABRON,coño,pendejo,
    gilipollas,maricón,p u t a,sh\u200bit,cock_sucker,Mr Penis
"""
CONTACTS = """
    555-123-4567,(303) 555 0142,+34 612 345 678,5550142,call5551234567,ana@example.com,
    ana (at) example.com,www.example.com,example.gg/abc,@ana_2014,snap: ana14,５５５１２３４５６７
"""
IMPOSTORS = "Sal (owner),Sal [STAFF],Admin,adm1n,Sal_owner,Sal (host),Sal ✓,Dueña Sal,Sаl,ΑΝΑ Βob"
FINE = """
    Scunthorpe,Dick Grayson,Dick Van Dyke,Nguyễn,Cassandra,Matsushita,Kshitij,Hancock,Analía,
    Sussex,Penistone,Uranus,P15,Bot455,Dildora,
    Assunta,Concha,Kike,Ana L,Cono Sur,Computadora,Player 1,Player 455,R2-D2,Host,Ana 2014,
    Анна,Σοφία,李小龙,O'Neil,J. R. R.,Işık,Zombie Killer,xXSlayerXx,Dr. Who,🧟‍♀️,@SUM(1+1),Badminton
"""


def listed(text):
    return [entry.strip() for entry in text.split(",")]


@pytest.mark.parametrize("name", [*listed(RUDE), *listed(CONTACTS), *listed(IMPOSTORS)])
def test_a_name_is_not_allowed(name):
    assert not is_allowed(name, word_filter())


@pytest.mark.parametrize("name", [*listed(FINE), *FRIENDLY_NAMES])
def test_a_name_is_allowed(name):
    assert is_allowed(name, word_filter())


def test_hardly_any_real_name_is_refused():
    everyone = set().union(*real_names.by_locale().values())
    assert len(everyone) > 50_000
    assert len(real_names.refused(everyone)) < len(everyone) / 5_000


def test_a_friendly_name_stands_in_and_staff_may_say_so(db):
    assert names.allowed_name(" Ana  María ") == "Ana María"
    assert names.allowed_name("Sal (owner)") in FRIENDLY_NAMES
    assert names.allowed_name("Sal (owner)", staff=True) == "Sal (owner)"
    assert names.allowed_name("sh1t", staff=True) in FRIENDLY_NAMES


def test_the_store_has_the_last_word(db):
    Store.objects.create(blocked_words="Stinky\r\nbad egg, Dick", allowed_words="Anal\nJo Staff")
    for name in ("St1nky Pete", "A Bad Egg", "Dick", "Staff"):
        assert names.allowed_name(name) in FRIENDLY_NAMES
    for name in ("Anal Shah", "Jo Staff", "Good Egg"):
        assert names.allowed_name(name) == name


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Nice roll! I have 12 brains, you 7.", "Nice roll! I have 12 brains, you 7."),
        ("¡Qué suerte, Анна!", "¡Qué suerte, Анна!"),
        ("oh sh1t, three shotguns", f"oh {MASK} three shotguns"),
        ("text me on 555 123 4567 later", f"text me on {MASK} later"),
        ("see https://example.com/x now", f"see {MASK} now"),
        ("well f u c k", MASK),
    ],
)
def test_chat_is_masked(db, said, shown):
    assert names.masked(said) == shown
