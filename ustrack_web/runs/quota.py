"""How often a researcher may try the hidden split. Each try shows a score, and so lets them tune to it."""

from collections.abc import Collection
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.jobs.models import Status
from ustrack_web.runs.models import Benchmark, Configuration, HiddenUse, Run, current_runs

PERIOD = timedelta(days=7)


def tries_left(user: User) -> int | None:
    """None for those who can see hidden patients anyway."""
    if user.sees_hidden:
        return None
    recent = user.hidden_uses.filter(created_at__gt=timezone.now() - PERIOD)
    checkable = recent.exclude(configuration__version__submission__status=Status.FAILED)
    used = sum(not _spoilt_by_us(use) for use in checkable)
    return max(int(settings.HIDDEN_QUOTA) - used, 0)


def charge(user: User, benchmark: Benchmark, configuration: Configuration, seeds: Collection[int]) -> None:
    """Within the transaction that enters these seeds. Hidden runs that exist already are free."""
    if user.sees_hidden or configuration.standard:
        return
    needed = benchmark.targets.filter(scan__patient__hidden=True).count() * len(seeds)
    use = HiddenUse(owner=user, benchmark=benchmark, configuration=configuration, seeds=sorted(seeds))
    if _hidden_runs(use).count() >= needed:
        return
    # The lock makes one person's requests take turns.
    list(User.objects.select_for_update(no_key=True).filter(pk=user.pk))
    if not tries_left(user):
        raise InputError(
            f"{benchmark} has hidden patients, on whom you may try {settings.HIDDEN_QUOTA} trackers or sets "
            f"of parameters in {PERIOD.days} days, and this would be more. A benchmark that you make "
            "yourself takes only open patients, and has no limit."
        )
    use.save()


def _spoilt_by_us(use: HiddenUse) -> bool:
    """While a run that we failed to carry out waits for a retry, the try has shown no score."""
    return _hidden_runs(use).filter(status=Status.FAILED, result=None).exists()


def _hidden_runs(use: HiddenUse) -> QuerySet[Run]:
    if use.benchmark_id is None:
        return Run.objects.none()
    return current_runs().filter(
        configuration=use.configuration_id,
        seed__in=use.seeds,
        target__benchmarks=use.benchmark_id,
        target__scan__patient__hidden=True,
    )
