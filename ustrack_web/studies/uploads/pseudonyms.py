"""Keyed hashes of DICOM patient IDs."""

import hmac
import json

from ustrack_web.pseudonym_key import pseudonym_key
from ustrack_web.studies.models import Upload


def pseudonym_of(issuer: str, patient_id: str) -> str:
    return f"P-{_digest(issuer, patient_id)[:12]}"


def id_digest(text: str) -> str:
    """Spreadsheets drop the zeros that an ID starts with."""
    return _digest(text.strip().casefold().lstrip("0"))


def patient_for(upload: Upload, typed: str) -> str:
    """What was typed, unless that is nothing or the file's own patient ID, as in a hospital's list."""
    is_the_id = upload.id_digest and id_digest(typed) == upload.id_digest
    return upload.pseudonym if is_the_id or not typed else typed


def _digest(*parts: str) -> str:
    return hmac.new(pseudonym_key(), json.dumps(parts).encode(), "sha256").hexdigest()
