"""API tokens, sent as `Authorization: Bearer TOKEN`."""

from rest_framework import authentication, exceptions

from ustrack_web.accounts.models import ApiToken, User
from ustrack_web.accounts.services import digest_of


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user")
        if token := tokens.filter(digest=digest_of(key), user__is_active=True).first():
            return token.user, token
        raise exceptions.AuthenticationFailed(
            "This token is unknown or revoked. Make one on your account page."
        )
