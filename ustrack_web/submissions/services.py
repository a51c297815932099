"""Between the trackers installed on this machine and the versions that runs refer to."""

from trackers.errors import InputError
from trackers.running.discovery import find_installed
from trackers.running.spec import TrackerSpec
from ustrack_web.submissions.models import TrackerVersion


def version_of(spec: TrackerSpec) -> TrackerVersion:
    spec.check_available()
    return TrackerVersion.objects.get_or_create(tracker=spec.id, digest=spec.version)[0]


def spec_of(version: TrackerVersion) -> TrackerSpec:
    spec = find_installed(version.tracker)
    spec.check_available()
    if spec.version != version.digest:
        raise InputError(f"{version} is no longer installed. Run {version.tracker} again, as it is now.")
    return spec
