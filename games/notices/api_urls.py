from django.urls import path

from games.notices import api

urlpatterns = [
    path("me/push/", api.PushView.as_view()),
    path("me/push/test/", api.PushTestView.as_view()),
    path("webhooks/", api.WebhooksView.as_view()),
    path("webhooks/<int:id>/", api.WebhookView.as_view()),
    path("webhooks/<int:id>/test/", api.WebhookTestView.as_view()),
]
