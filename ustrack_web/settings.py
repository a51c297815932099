"""Django's settings. What an install may change comes from the environment; see docs/settings.md."""

import hashlib
import os
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext

from ustrack_web.home import HOME, SCRATCH, create_home, stored_key

django_stubs_ext.monkeypatch()
create_home()

# A wheel carries the frontend inside this package; a checkout has it beside.
PACKAGE = Path(__file__).parent
FRONTEND = PACKAGE / "frontend" if (PACKAGE / "frontend").is_dir() else PACKAGE.parent / "frontend"

DEBUG = False
SECRET_KEY = os.environ.get("USTRACK_SECRET_KEY") or stored_key("secret.key")

SITE_URL = os.environ.get("USTRACK_URL", "").rstrip("/")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", *filter(None, [urlsplit(SITE_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
HTTPS = SITE_URL.startswith("https:")
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0

if database_url := os.environ.get("DATABASE_URL"):
    DATABASES: dict[str, Any] = {
        "default": dj_database_url.parse(database_url, conn_max_age=600, conn_health_checks=True)
    }
    # A worker that freezes inside a transaction would otherwise hold its locks for ever. Compiling a query
    # takes PostgreSQL a second or more, which none of ours repays.
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault(
        "options", "-c idle_in_transaction_session_timeout=60s -c jit=off"
    )
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": HOME / "ustrack.sqlite3",
            "CONN_MAX_AGE": 600,
            # Without IMMEDIATE, a transaction that reads and then writes fails at once when another writes.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 30,
                "init_command": "PRAGMA journal_mode=WAL; PRAGMA secure_delete=ON",
            },
        }
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

BROKER_URL = os.environ.get("BROKER_URL") or f"sqla+sqlite:///{HOME / 'queue.sqlite3'}"
LEASE_SECONDS = float(os.environ.get("USTRACK_LEASE_SECONDS", 20))

HIDDEN_QUOTA = int(os.environ.get("USTRACK_HIDDEN_QUOTA", 10))
PLUGIN_MEMORY_MB = int(os.environ.get("USTRACK_PLUGIN_MEMORY_MB", 4096))
INIT_SECONDS = float(os.environ.get("USTRACK_INIT_SECONDS", 120))
UPDATE_SECONDS = float(os.environ.get("USTRACK_UPDATE_SECONDS", 30))

MEDIA_ROOT = HOME / "files"
if bucket := os.environ.get("USTRACK_BUCKET"):
    # boto3 takes the endpoint and credentials from its own AWS_* variables.
    STORAGES = {
        "default": {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": {"bucket_name": bucket}},
        "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
    }
FILE_UPLOAD_TEMP_DIR = SCRATCH
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "ustrack_web.jobs",
    "ustrack_web.accounts",
    "ustrack_web.studies",
    "ustrack_web.submissions",
    "ustrack_web.annotations",
    "ustrack_web.runs",
    "ustrack_web.leaderboards",
    "ustrack_web.operations",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "ustrack_web.middleware.protective_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "ustrack_web.operations.audit.middleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "ustrack_web.outages.ExplainOutages",
]

ROOT_URLCONF = "ustrack_web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FRONTEND / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
            ]
        },
    }
]

# Named by content, so that browsers keep scripts without asking again, and still get a release's new ones.
static_digest = hashlib.sha256(f"{version('plotly')} {version('drf-spectacular-sidecar')}".encode())
for static_file in sorted((FRONTEND / "static").rglob("*.*")):
    static_digest.update(static_file.read_bytes())
STATIC_URL = f"/static/{static_digest.hexdigest()[:12]}/"
STATICFILES_DIRS = [
    FRONTEND / "static",
    ("report", str(files("trackers.report") / "static")),
    ("plotly", str(files("plotly") / "package_data")),
]
# Served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 365 * 24 * 3600

AUTH_USER_MODEL = "accounts.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 10}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "studies"

TIME_ZONE = "UTC"
USE_I18N = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "ustrack_web.accounts.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["ustrack_web.accounts.access.HasRole"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_FILTER_BACKENDS": ["ustrack_web.api.FilterByParent"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 200,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "ustrack_web.api.explain_error",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "ustrack",
    "DESCRIPTION": "Make a token on your account page, and send it as `Authorization: Bearer TOKEN`.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_PERMISSIONS": ["rest_framework.permissions.IsAuthenticated"],
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": f"{STATIC_URL}logo.svg",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # Refused requests are answered in the page; their paths may hold a sign-in link.
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
