from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models


class Role(models.TextChoices):
    ADMINISTRATOR = "administrator"
    ANNOTATOR = "annotator"
    RESEARCHER = "researcher"


ADMINISTRATORS = frozenset({Role.ADMINISTRATOR})
ANNOTATORS = ADMINISTRATORS | {Role.ANNOTATOR}
RESEARCHERS = ADMINISTRATORS | {Role.RESEARCHER}
EVERYONE = frozenset(Role)


class User(AbstractBaseUser):
    USERNAME_FIELD = "username"

    username = models.CharField(max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(max_length=13, choices=Role)
    is_active = models.BooleanField(default=True)

    objects = BaseUserManager["User"]()

    class Meta:
        ordering = ["username"]

    @property
    def administers(self) -> bool:
        return self.role in ADMINISTRATORS

    @property
    def annotates(self) -> bool:
        return self.role in ANNOTATORS

    @property
    def researches(self) -> bool:
        return self.role in RESEARCHERS

    @property
    def sees_hidden(self) -> bool:
        """Those who make the ground truth must see it; those who are tested on it must not."""
        return self.annotates


class SignInLink(models.Model):
    """Signs one user in, once. Only a hash of the link is kept."""

    user = models.OneToOneField(User, models.CASCADE)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"link for {self.user}"


class SignInAttempt(models.Model):
    """A password that was tried, and was not right."""

    name_digest = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return f"attempt at {self.at}"


class ApiToken(models.Model):
    """Lets a program act as its user. Only a hash of the token is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
