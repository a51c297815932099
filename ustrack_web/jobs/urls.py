from django.urls import path

from ustrack_web.jobs import views

urlpatterns = [path("healthz", views.health, name="health")]
