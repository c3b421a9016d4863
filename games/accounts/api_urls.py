from django.urls import path

from games.accounts import api, staff_api

urlpatterns = [
    path("auth/guest/", api.GuestView.as_view()),
    path("auth/login/", api.LoginView.as_view()),
    path("auth/logout/", api.LogoutView.as_view()),
    path("auth/register/", api.RegisterView.as_view()),
    path("auth/link/", api.LinkView.as_view()),
    path("me/", api.MeView.as_view()),
    path("me/name/", api.NameView.as_view()),
    path("me/membership/", api.MembershipView.as_view()),
    path("me/password/", api.PasswordView.as_view()),
    path("me/devices/", api.DevicesView.as_view()),
    path("me/devices/<int:device_id>/", api.DeviceView.as_view()),
    path("people/", staff_api.PeopleView.as_view()),
    path("people/<int:user_id>/link/", staff_api.PersonLinkView.as_view()),
    path("people/<int:user_id>/active/", staff_api.ActiveView.as_view()),
    path("people/<int:user_id>/sign-out/", staff_api.SignOutView.as_view()),
    path("people/<int:user_id>/export/", staff_api.ExportView.as_view()),
    path("people/<int:user_id>/erase/", staff_api.EraseView.as_view()),
    path("roster/", staff_api.RosterView.as_view()),
]
