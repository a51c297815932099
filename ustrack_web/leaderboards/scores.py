"""A benchmark's scores as arrays, kept in memory and checked against the database at each request."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache

import numpy as np
from django.db.models import Count, QuerySet, Sum
from numpy.typing import NDArray

from trackers.contract import Floats
from trackers.metrics.score import WIDTH, stack_stored
from ustrack_web.runs.models import Benchmark, Score

BENCHMARKS_KEPT = 4


@dataclass(frozen=True, eq=False)
class Scores:
    """`keys` has each score's id, configuration, seed, reference and place in `hardware`."""

    keys: NDArray[np.int64] = field(default_factory=lambda: np.empty((0, 5), np.int64))
    vectors: Floats = field(default_factory=lambda: np.empty((0, WIDTH)))
    hardware: tuple[str, ...] = ()

    @property
    def stamp(self) -> tuple[int, int]:
        """A score's row never changes and its id is never reused, so the ids tell what is held."""
        return len(self.keys), int(self.keys[:, 0].sum())

    def plus(self, scores: QuerySet[Score]) -> "Scores":
        fields = "pk", "run__configuration", "run__seed", "reference", "run__result__hardware", "values"
        if not (rows := list(scores.values_list(*fields))):
            return self
        *keys, names, stored = zip(*rows, strict=True)
        places = {name: place for place, name in enumerate(dict.fromkeys([*self.hardware, *names]))}
        added, vectors = np.array([*keys, [places[name] for name in names]], np.int64).T, stack_stored(stored)
        vectors = np.vstack([self.vectors, vectors]) if len(self.keys) else vectors
        return Scores(np.vstack([self.keys, added]), vectors, tuple(places))

    def of(
        self, configuration: int, seeds: Collection[int], references: NDArray[np.int64]
    ) -> tuple[Floats, list[str]]:
        """(seeds, references, width) with NaN where there is no score, and the hardware used."""
        own = np.flatnonzero(self.keys[:, 1] == configuration)
        rows = np.full((len(seeds), len(references)), -1)
        for found, seed in zip(rows, seeds, strict=True):
            trial = own[self.keys[own, 2] == seed]
            _, wanted, held = np.intersect1d(references, self.keys[trial, 3], return_indices=True)
            found[wanted] = trial[held]
        vectors = self.vectors[rows] if len(own) else np.empty((*rows.shape, WIDTH))
        vectors[rows < 0] = np.nan
        names = (self.hardware[place] for place in np.unique(self.keys[rows[rows >= 0], 4]))
        return vectors, sorted(filter(None, names))


@dataclass
class _Shelf:
    """The scores, with what the database said just before they were read."""

    kept: tuple[object, Scores]


@lru_cache(maxsize=BENCHMARKS_KEPT)
def _shelf(benchmark: int, created_at: datetime) -> _Shelf:
    return _Shelf((None, Scores()))


def current_scores(benchmark: Benchmark, configurations: Collection[int]) -> Scores:
    """While runs come in, only the new scores are read."""
    on_references = Score.objects.filter(reference__is_current=True, reference__target__benchmarks=benchmark)
    shelf = _shelf(benchmark.pk, benchmark.created_at)
    # An index alone answers this, ten times as fast as asking about just these configurations.
    state = set(configurations), _stamp(on_references)
    earlier, held = shelf.kept
    if state != earlier:
        scores = on_references.filter(run__configuration__in=configurations)
        if len(held.keys):
            held = held.plus(scores.filter(pk__gt=int(held.keys[:, 0].max())))
        last = int(held.keys[:, 0].max(initial=0))
        if not last or held.stamp != _stamp(scores.filter(pk__lte=last)):
            held = Scores().plus(scores)
        shelf.kept = state, held
    return held


def _stamp(scores: QuerySet[Score]) -> tuple[int, int]:
    found = scores.aggregate(count=Count("pk"), total=Sum("pk", default=0))
    return found["count"], int(found["total"])
