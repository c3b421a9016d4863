from django.urls import path

from games.accounts import pages

urlpatterns = [
    path("account/", pages.account, name="account"),
    path("account/sign-in/", pages.sign_in, name="sign-in"),
    path("account/sign-out/", pages.sign_out, name="sign-out"),
    path("account/register/", pages.register, name="register"),
    path("account/password/", pages.password, name="change-password"),
    path("account/waiting/", pages.waiting, name="waiting"),
    path("account/avatar/", pages.avatar, name="choose-avatar"),
    path("account/export/", pages.export, name="export-account"),
    path("account/erase/", pages.erase, name="erase-account"),
    path("account/devices/new/", pages.next_device, name="next-device"),
    path("account/devices/<int:device_id>/revoke/", pages.revoke_device, name="revoke-device"),
    path("account/link/<str:token>/", pages.link, name="sign-in-link"),
]
