from django.urls import path

from games.office import api

urlpatterns = [
    path("tables/<str:code>/report/", api.NewReportView.as_view()),
    path("reports/", api.ReportsView.as_view()),
    path("reports/<int:id>/resolve/", api.ResolveView.as_view()),
]
