"""A worker's check of a submission, and what follows for the entries that wait on it."""

from trackers.running.check import Finding, check_plugin
from ustrack_web.jobs.lease import Lease
from ustrack_web.runs.entries import start_missing_runs
from ustrack_web.runs.models import Entry, HiddenUse
from ustrack_web.submissions.hosting import Host
from ustrack_web.submissions.models import Submission


def check_submission(host: Host, lease: Lease[Submission]) -> None:
    version = lease.job.version
    runner, spec = host.runner_for(version), host.spec_of(version)
    findings: list[Finding] = list(check_plugin(runner, spec, lease.report))
    error = findings[-1].error
    with lease.finishing(error):
        Submission.objects.filter(version=version).update(
            findings=[finding._asdict() for finding in findings], rejected=bool(error)
        )
        entries = Entry.objects.filter(configuration__version=version)
        if error:
            entries.delete()
            HiddenUse.objects.filter(configuration__version=version).delete()
        for entry in entries:
            start_missing_runs([entry], entry.benchmark.targets.all())
