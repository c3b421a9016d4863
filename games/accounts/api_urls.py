from django.urls import path

from games.accounts import api

urlpatterns = [
    path("auth/guest/", api.GuestView.as_view()),
    path("auth/login/", api.LoginView.as_view()),
    path("auth/logout/", api.LogoutView.as_view()),
    path("me/", api.MeView.as_view()),
]
