from django.urls import path

from games.nights import pages, tv

urlpatterns = [
    path("nights/", pages.nights, name="nights"),
    path("n/<str:code>/", pages.night, name="night"),
    path("n/<str:code>/me/", pages.own_place, name="night-own-place"),
    path("n/<str:code>/poster/", pages.poster, name="night-poster"),
    path("n/<str:code>/tv/", tv.tv, name="night-tv"),
    path("n/<str:code>/console/", pages.console, name="night-console"),
    path("n/<str:code>/edit/", pages.edit, name="night-edit"),
    path("n/<str:code>/log/", pages.acts, name="night-log"),
]
