"""Limits how fast a password can be guessed.

It counts by name, since a hospital's users share an address behind its proxy. A sign-in link still works,
so nobody can be locked out by someone else's guesses.
"""

from datetime import timedelta
from typing import Any

from django.contrib.auth.forms import AuthenticationForm
from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.crypto import salted_hmac

from ustrack_web.accounts.models import SignInAttempt

MOST_ATTEMPTS = 10
WINDOW_MINUTES = 15


class ThrottledSignInForm(AuthenticationForm):
    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        # Keyed, because people type passwords into the name field.
        digest = salted_hmac("sign-in", self.cleaned_data["username"], algorithm="sha256").hexdigest()
        SignInAttempt.objects.filter(at__lt=timezone.now() - timedelta(minutes=WINDOW_MINUTES)).delete()
        # The attempt is counted before it is judged, so guesses sent all at once gain nothing.
        attempt = SignInAttempt.objects.create(name_digest=digest)
        attempts = SignInAttempt.objects.filter(name_digest=digest)
        if attempts.count() > MOST_ATTEMPTS:
            attempt.delete()
            raise ValidationError(
                f"Too many wrong passwords. Wait {WINDOW_MINUTES} minutes, "
                "or ask an administrator for a sign-in link."
            )
        cleaned = super().clean()
        attempts.delete()
        return cleaned
