"""Entering trackers in a benchmark, and steering their runs."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Q, QuerySet

from trackers.errors import InputError
from trackers.running.spec import TrackerSpec
from ustrack_web.accounts.models import User
from ustrack_web.annotations.models import Reference
from ustrack_web.jobs import services as jobs
from ustrack_web.jobs.models import UNFINISHED, Status
from ustrack_web.runs.models import Benchmark, Configuration, Entry, Result, Run, Score, current_runs
from ustrack_web.runs.quota import charge
from ustrack_web.runs.scoring import score_missing
from ustrack_web.studies.models import Target
from ustrack_web.submissions.models import Kind, Submission, TrackerVersion
from ustrack_web.submissions.services import check_storable, version_of

SEEDS_IF_RANDOM = (0, 1, 2)


def configure(spec: TrackerSpec, given: Mapping[str, object], preset: str = "") -> Configuration:
    """For an installed tracker."""
    return _configuration(version_of(spec), spec, given, preset)


def configure_version(
    version: TrackerVersion, given: Mapping[str, object], preset: str = ""
) -> Configuration:
    """For a submitted one."""
    return _configuration(version, version.submission.spec, given, preset)


def _configuration(
    version: TrackerVersion, spec: TrackerSpec, given: Mapping[str, object], preset: str
) -> Configuration:
    parameters = spec.resolve_parameters(given, preset)
    check_storable(parameters, "the parameters")
    base = spec.resolve_parameters({}, preset)
    changes = [f"{name}={value}" for name, value in parameters.items() if value != base[name]]
    details = ", ".join(filter(None, [preset, *changes]))
    return Configuration.objects.get_or_create(
        version=version,
        parameters_digest=hashlib.sha256(json.dumps(parameters, sort_keys=True).encode()).hexdigest(),
        defaults={
            "parameters": parameters,
            "name": f"{version.tracker} ({details})" if details else version.tracker,
            "random": spec.random,
            "standard": version.kind == Kind.INSTALLED and not changes,
        },
    )[0]


@transaction.atomic
def enter(
    benchmark: Benchmark, configurations: Iterable[Configuration], owner: User, seeds: Sequence[int] = ()
) -> list[Entry]:
    """Entering a configuration again adds any new seeds; runs that exist are reused."""
    entries = []
    for configuration in configurations:
        # Under the lock, either we see that the check has ended or its end sees our entry.
        checks = Submission.objects.select_for_update(no_key=True).filter(version=configuration.version_id)
        if any(check.status == Status.FAILED for check in checks):
            raise InputError(f"The check of {configuration.version} failed; its page says why.")
        entry, _ = benchmark.entries.get_or_create(
            configuration=configuration, defaults={"owner": owner, "seeds": []}
        )
        wanted = set(seeds or (SEEDS_IF_RANDOM if configuration.random else [0]))
        charge(owner, benchmark, configuration, wanted - set(entry.seeds))
        entry.seeds = sorted({*entry.seeds, *wanted})
        entry.save()
        entries.append(entry)
    start_missing_runs(entries, benchmark.targets.all())
    for entry in entries:
        jobs.retry(runs_of(entry).filter(status=Status.CANCELLED))
    return entries


def start_missing_runs(entries: Iterable[Entry], targets: QuerySet[Target]) -> None:
    """Uploaded results have no code to run, and submitted code waits for its check."""
    wanted = {(entry.configuration_id, seed) for entry in entries for seed in entry.seeds}
    runnable = Configuration.objects.filter(
        Q(version__kind=Kind.INSTALLED) | Q(version__submission__status=Status.DONE),
        pk__in={configuration for configuration, _ in wanted},
    )
    ready = set(runnable.values_list("pk", flat=True))
    trials = sorted(trial for trial in wanted if trial[0] in ready)
    starts = Reference.objects.filter(is_current=True, target__in=targets).values_list("target", "start")
    Run.objects.bulk_create(
        [
            Run(configuration_id=configuration, seed=seed, target_id=target, start=start)
            for target, start in starts
            for configuration, seed in trials
        ],
        ignore_conflicts=True,
    )
    waiting = Run.objects.filter(status=Status.QUEUED, target__in=targets)
    jobs.send(Run, waiting.values_list("pk", flat=True))


def runs_of(entry: Entry) -> QuerySet[Run]:
    return current_runs().filter(
        configuration=entry.configuration_id, seed__in=entry.seeds, target__benchmarks=entry.benchmark_id
    )


def distinct_names(entries: Sequence[Entry]) -> dict[int, str]:
    """By entry id. Where two versions of a tracker are entered, each name says which it is."""
    uses = Counter(str(entry) for entry in entries)
    return {
        entry.pk: str(entry) if uses[str(entry)] == 1 else f"{entry} {entry.configuration.version.digest[:8]}"
        for entry in entries
    }


@transaction.atomic
def retry(runs: QuerySet[Run]) -> None:
    failed = runs.filter(status=Status.FAILED)
    Score.objects.filter(run__in=failed).delete()
    Result.objects.filter(run__in=failed).delete()
    jobs.retry(runs)


@transaction.atomic
def resume(entry: Entry, user: User) -> None:
    """Do whatever keeps the entry from being complete."""
    targets = entry.benchmark.targets.all()
    start_missing_runs([entry], targets)
    runs = runs_of(entry)
    if not user.sees_hidden:
        # A tracker's own failure there stands, or repeating it until it passed would be a free try.
        runs = runs.exclude(target__scan__patient__hidden=True, result__isnull=False)
    retry(runs)
    for reference in Reference.objects.filter(is_current=True, target__in=targets):
        score_missing(reference)


@transaction.atomic
def withdraw(entry: Entry) -> None:
    """Finished runs stay, for other benchmarks to reuse; unfinished ones stop unless one needs them."""
    others = entry.configuration.entries.exclude(pk=entry.pk)
    jobs.cancel(runs_of(entry).exclude(target__benchmarks__entries__in=others))
    entry.delete()


@transaction.atomic
def follow_reference(reference: Reference) -> None:
    """Stored runs are scored against a new reference, and run again only if its first box moved."""
    if not Reference.objects.filter(pk=reference.pk, is_current=True).exists():
        return
    reference.target.runs.filter(status__in=UNFINISHED).exclude(start=reference.start).delete()
    entries = Entry.objects.filter(benchmark__targets=reference.target)
    start_missing_runs(entries, Target.objects.filter(pk=reference.target_id))
    score_missing(reference)
