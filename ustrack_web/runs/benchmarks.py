"""Which targets a benchmark holds."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import QuerySet

from trackers.errors import InputError
from ustrack_web.accounts.models import User
from ustrack_web.runs.entries import start_missing_runs
from ustrack_web.runs.models import Benchmark
from ustrack_web.studies.access import visible_targets
from ustrack_web.studies.models import Structure, Study, Target


@transaction.atomic
def create_benchmark(
    owner: User, name: str, studies: Iterable[Study], structures: Iterable[Structure] = ()
) -> Benchmark:
    benchmark = Benchmark.objects.create(name=name, owner=owner)
    benchmark.studies.set(studies)
    benchmark.structures.set(structures)
    add_new_targets(benchmark, owner)
    if not benchmark.targets.exists():
        raise InputError(
            "None of these targets has a reference yet. Approve a track first, or choose others."
        )
    return benchmark


def new_targets(benchmark: Benchmark, user: User) -> QuerySet[Target]:
    """Approved targets that the benchmark could take.

    Researchers cannot add hidden ones: the difference between two averages would reveal a patient's score.
    """
    targets = visible_targets(user).filter(approved=True, scan__patient__study__benchmarks=benchmark)
    if structures := list(benchmark.structures.all()):
        targets = targets.filter(structure__in=structures)
    return targets.exclude(benchmarks=benchmark)


@transaction.atomic
def add_new_targets(benchmark: Benchmark, user: User) -> None:
    benchmark.targets.add(*new_targets(benchmark, user).values_list("pk", flat=True))
    start_missing_runs(benchmark.entries.all(), benchmark.targets.all())
