from django.urls import path

from games.store import api

urlpatterns = [path("store/", api.StoreView.as_view())]
