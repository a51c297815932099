from django.db.models import QuerySet
from drf_spectacular.plumbing import resolve_type_hint
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from ustrack_web.accounts.models import ADMINISTRATORS
from ustrack_web.operations.models import Action, Event
from ustrack_web.operations.status import SiteStatus, site_status


class EventSerializer(serializers.ModelSerializer[Event]):
    class Meta:
        model = Event
        fields = ["id", "at", "who", "action", "subject", "request"]


class EventFilter(serializers.Serializer[None]):
    who = serializers.CharField(required=False)
    action = serializers.ChoiceField(Action.choices, required=False)
    subject = serializers.CharField(required=False, help_text='Such as "scans/12".')


class Events(generics.ListAPIView[Event]):
    """The audit log, newest first."""

    serializer_class = EventSerializer
    readers = ADMINISTRATORS

    def get_queryset(self) -> QuerySet[Event]:
        chosen = EventFilter(data=self.request.query_params)
        chosen.is_valid(raise_exception=True)
        return Event.objects.filter(**chosen.validated_data)

    @extend_schema(parameters=[EventFilter])
    def get(self, request: Request, *args: object, **kwargs: object) -> Response:
        return self.list(request)


class Status(views.APIView):
    """Workers, queues, recent failures and disk."""

    readers = ADMINISTRATORS

    @extend_schema(responses={200: resolve_type_hint(SiteStatus)})  # type: ignore[no-untyped-call]
    def get(self, request: Request) -> Response:
        return Response(site_status())
