"""How a worker hosts each version: where its files are, and whether it runs confined."""

import socket
import tempfile
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.db.models.functions import Now

from trackers.errors import InputError
from trackers.running.confinement import MEGABYTE, Confinement
from trackers.running.discovery import check_needs, find_installed
from trackers.running.environments import registered_environments
from trackers.running.packing import unpack
from trackers.running.proof import confinement_problem
from trackers.running.runner import Limits, Runner
from trackers.running.spec import TrackerSpec
from ustrack_web.home import HOME, SCRATCH
from ustrack_web.jobs.health import SILENCE, living
from ustrack_web.submissions.models import Kind, Submission, TrackerVersion, Worker


class Host(ExitStack):
    """A context manager. For one batch it keeps the warm processes, and the plugins that it has unpacked."""

    def __init__(self) -> None:
        super().__init__()
        limits = Limits(settings.INIT_SECONDS, settings.UPDATE_SECONDS)
        confinement = Confinement(
            settings.PLUGIN_MEMORY_MB * MEGABYTE, keep_out=(HOME,), scratch_root=SCRATCH
        )
        self._confined = self.enter_context(Runner(limits=limits, confinement=confinement))
        self._unconfined = self.enter_context(Runner(limits=limits))
        self._specs: dict[int, TrackerSpec] = {}

    @cached_property
    def problem(self) -> str:
        """Why this machine cannot confine a plugin; empty once it has proved that it can."""
        problem = confinement_problem(self._confined)
        found = {"problem": problem, "environments": sorted(registered_environments())}
        # A container comes back under a new name, and its old row would be shown for ever.
        alive = {beat.process.rpartition(":")[0] for beat in living()}
        Worker.objects.exclude(host__in=alive).filter(started_at__lt=Now() - SILENCE).delete()
        Worker.objects.update_or_create(host=socket.gethostname(), defaults=found)
        return problem

    def runner_for(self, version: TrackerVersion) -> Runner:
        """What is installed is the administrator's own, and may need a GPU or another program."""
        if version.kind == Kind.INSTALLED:
            return self._unconfined
        if not self.problem:
            return self._confined
        if Submission.objects.filter(version=version, trusted=True).exists():
            return self._unconfined
        raise InputError(
            f"This worker {self.problem}. {version} will run once an administrator trusts that version."
        )

    def spec_of(self, version: TrackerVersion) -> TrackerSpec:
        """Its `problem` names what it needs and this machine lacks."""
        if version.pk not in self._specs:
            installed = version.kind == Kind.INSTALLED
            self._specs[version.pk] = _installed(version) if installed else self._unpacked(version)
        return self._specs[version.pk]

    def _unpacked(self, version: TrackerVersion) -> TrackerSpec:
        submission = version.submission
        with ExitStack() as unless_whole:
            folder = Path(unless_whole.enter_context(tempfile.TemporaryDirectory(dir=SCRATCH)))
            try:
                with default_storage.open(submission.archive) as archive:
                    spec = unpack(archive, folder, submission.described["id"])
            except (InputError, FileNotFoundError):
                spec = None
            if spec is None or spec.version != version.digest:
                raise InputError(f"The stored files of {version} are damaged; restore them from a backup.")
            self.push(unless_whole.pop_all())
        return check_needs(spec)


def _installed(version: TrackerVersion) -> TrackerSpec:
    spec = find_installed(version.tracker)
    spec.check_available()
    if spec.version != version.digest:
        raise InputError(f"{version} is no longer installed. Run {version.tracker} again, as it is now.")
    return spec
