from django.urls import path

from ustrack_web.annotations.exchange import api, views

urlpatterns = [
    path("studies/<int:pk>/export/", views.export_study, name="study-export-page"),
    path("api/formats/", api.Formats.as_view(), name="formats"),
    path("api/references/<int:pk>/export/", api.ReferenceExport.as_view(), name="reference-export"),
    path("api/tracks/<int:pk>/export/", api.TrackExport.as_view(), name="track-export"),
    path("api/my-tracks/<int:target>/export/", api.OwnTrackExport.as_view(), name="my-track-export"),
    path("api/my-tracks/<int:target>/import/", api.OwnTrackImport.as_view(), name="my-track-import"),
    path("api/studies/<int:pk>/export/", api.StudyExport.as_view(), name="study-export"),
]
