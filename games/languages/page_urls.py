from django.urls import path
from django.views.decorators.http import require_POST
from django.views.i18n import set_language

from games.languages import scripts

urlpatterns = [
    path("language/", require_POST(set_language), name="set-language"),
    path("jsi18n/", scripts.catalogue, name="javascript-catalog"),
]
