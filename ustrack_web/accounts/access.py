"""Who is asking, and whether their role allows it."""

from collections.abc import Collection
from typing import cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from ustrack_web.accounts.models import ADMINISTRATORS, EVERYONE, Role, User


def user_of(request: HttpRequest | Request) -> User:
    """Pages and endpoints refuse anyone signed out before a view is called."""
    return cast(User, request.user)


def require_role(request: HttpRequest, roles: Collection[Role]) -> User:
    """The check that a page makes when it is not for everyone."""
    if user_of(request).role not in roles:
        raise PermissionDenied
    return user_of(request)


class HasRole(BasePermission):
    """A view names its `readers` and `writers`. One that forgets can be changed by administrators alone."""

    message = "Your role does not allow this. Ask an administrator."

    def has_permission(self, request: Request, view: object) -> bool:
        if request.method in SAFE_METHODS:
            roles = getattr(view, "readers", EVERYONE)
        else:
            roles = getattr(view, "writers", ADMINISTRATORS)
        return request.user.is_authenticated and user_of(request).role in roles
