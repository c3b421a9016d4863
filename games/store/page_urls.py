from django.urls import path

from games.store import pages

urlpatterns = [path("store/logo/<slug:digest>.webp", pages.logo, name="store-logo")]
