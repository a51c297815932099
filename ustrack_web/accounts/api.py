from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from trackers.errors import InputError
from ustrack_web.accounts import services
from ustrack_web.accounts.access import user_of
from ustrack_web.accounts.models import ADMINISTRATORS, EVERYONE, ApiToken, User


class UserSerializer(serializers.ModelSerializer[User]):
    class Meta:
        model = User
        fields = ["id", "username", "role", "is_active"]

    def create(self, validated_data: dict[str, Any]) -> User:
        return services.create_user(validated_data["username"], validated_data["role"])

    def update(self, instance: User, validated_data: dict[str, Any]) -> User:
        steps_down = validated_data.get("role", instance.role) != instance.role
        if instance == self.context["request"].user and (
            steps_down or validated_data.get("is_active") is False
        ):
            raise InputError("Only another administrator can take away your role or close your account.")
        return super().update(instance, validated_data)


class LinkSerializer(serializers.Serializer[dict[str, str]]):
    link = serializers.URLField()


class Users(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet[User]):
    """The people who use this site."""

    queryset = User.objects.all()
    serializer_class = UserSerializer
    readers = writers = ADMINISTRATORS

    @extend_schema(request=None, responses=LinkSerializer)
    @action(detail=True, methods=["post"])
    def link(self, request: Request, pk: str) -> Response:
        """A link that signs this user in once, within 7 days, to choose a password."""
        path = services.new_link(self.get_object())
        return Response({"link": request.build_absolute_uri(f"{settings.SITE_URL}{path}?invited")})


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at"]


class NewTokenSerializer(TokenSerializer):
    token = serializers.CharField(read_only=True, help_text="Shown this once.")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "token"]


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[ApiToken]):
    """Your own API tokens."""

    queryset = ApiToken.objects.none()
    serializer_class = TokenSerializer
    writers = EVERYONE

    def get_queryset(self) -> QuerySet[ApiToken]:
        return user_of(self.request).tokens.all()

    @extend_schema(responses={201: NewTokenSerializer})
    def create(self, request: Request) -> Response:
        given = TokenSerializer(data=request.data)
        given.is_valid(raise_exception=True)
        token, secret = services.new_token(user_of(request), given.validated_data["name"])
        return Response({**TokenSerializer(token).data, "token": secret}, status=201)
