"""Puts sign-ins in the audit log."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_login_failed
from django.dispatch import receiver

from ustrack_web.accounts.models import User
from ustrack_web.operations.audit import record
from ustrack_web.operations.models import Action


@receiver(user_logged_in)
def record_sign_in(user: User, **_: Any) -> None:
    record(user.username, Action.SIGNED_IN)


@receiver(user_login_failed)
def record_failed_sign_in(credentials: dict[str, str], **_: Any) -> None:
    # An unknown name is often a password typed in the wrong field.
    known = User.objects.filter(username=credentials["username"]).exists()
    record(credentials["username"] if known else "(unknown name)", Action.FAILED_SIGN_IN)
