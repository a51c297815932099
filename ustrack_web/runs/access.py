"""Which benchmarks and runs a user may see and change."""

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet

from ustrack_web.accounts.models import User
from ustrack_web.runs.models import Benchmark, Entry, Run, runs_on
from ustrack_web.studies.access import visible_studies, visible_targets
from ustrack_web.studies.models import Study


def visible_benchmarks(user: User) -> QuerySet[Benchmark]:
    """A benchmark mixes its studies' results, so it takes membership of all of them."""
    return Benchmark.objects.exclude(studies__in=Study.objects.exclude(pk__in=visible_studies(user)))


def visible_entries(user: User) -> QuerySet[Entry]:
    return Entry.objects.filter(benchmark__in=visible_benchmarks(user))


def visible_runs(user: User) -> QuerySet[Run]:
    return runs_on(visible_targets(user).values("pk"))


def require_owner(user: User, owned: Benchmark | Entry) -> None:
    if not user.administers and owned.owner_id != user.pk:
        raise PermissionDenied(f"Only {owned.owner} or an administrator can change {owned}.")
