from django.urls import path

from moderation import views
from moderation.admin import site

urlpatterns = [
    path("conduct/", views.conduct, name="conduct"),
    path("standing/", views.standing, name="standing"),
    path("standing/<int:sanction_id>/acknowledge/", views.acknowledge, name="acknowledge"),
    path("report/", views.report, name="report"),
    path("report/name/", views.report_title, name="report_title"),
    path("admin/", site.urls),
]
