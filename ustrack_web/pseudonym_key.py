"""The key behind patients' pseudonyms.

It lives with the site's files, so every worker has the same one, and a copy of the database alone cannot be
searched for a known patient ID.
"""

import secrets

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

KEY_FILE = "keys/pseudonym.key"


def pseudonym_key() -> bytes:
    """`ustrack migrate` makes it, before there are workers that could race to."""
    if not default_storage.exists(KEY_FILE):
        default_storage.save(KEY_FILE, ContentFile(secrets.token_urlsafe(48).encode()))
    with default_storage.open(KEY_FILE) as file:
        return bytes(file.read())
