"""Accounts, and the secrets that stand for them."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.urls import reverse
from django.utils import timezone

from ustrack_web.accounts.models import ApiToken, Role, SignInLink, User

LINK_LIFETIME = timedelta(days=7)


def digest_of(secret: str) -> str:
    # The secrets are long and random, so a fast hash is enough.
    return hashlib.sha256(secret.encode()).hexdigest()


def create_user(username: str, role: str) -> User:
    """The user has no password until they follow a link and choose one."""
    return User.objects.create(username=username, role=role, password=make_password(None))


def first_administrator() -> User:
    first = User.objects.filter(role=Role.ADMINISTRATOR, is_active=True).order_by("pk").first()
    return first or create_user("admin", Role.ADMINISTRATOR)


def new_link(user: User) -> str:
    """The path of a link that signs the user in once. It replaces their earlier one."""
    secret = secrets.token_urlsafe(32)
    SignInLink.objects.update_or_create(
        user=user, defaults={"digest": digest_of(secret), "expires_at": timezone.now() + LINK_LIFETIME}
    )
    return reverse("follow-link", args=[secret])


def use_link(secret: str) -> User | None:
    links = SignInLink.objects.filter(digest=digest_of(secret), expires_at__gt=timezone.now())
    link = links.filter(user__is_active=True).first()
    # Of two requests that race, only the one that deletes the row signs in.
    return link.user if link and links.delete()[0] else None


def new_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = f"ust_{secrets.token_urlsafe(32)}"
    return ApiToken.objects.create(user=user, name=name, digest=digest_of(secret)), secret
