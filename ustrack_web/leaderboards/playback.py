"""One target's reference and stored runs, for the player, the clip and the strip."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.http import Http404
from django.shortcuts import get_object_or_404

from trackers.metrics.score import Score
from trackers.report.playback import Outline, reference_outline, tracker_outline
from trackers.tracks.track import Track
from ustrack_web.accounts.models import User
from ustrack_web.annotations.access import visible_references
from ustrack_web.annotations.models import Reference
from ustrack_web.runs.entries import distinct_names
from ustrack_web.runs.models import Benchmark, Result


class Take(NamedTuple):
    """An entry's run on the target: of several seeds, the weakest."""

    entry: int
    name: str
    run: int
    seed: int | None
    mean_iou: float
    failed: bool


@dataclass(frozen=True)
class Playback:
    benchmark: Benchmark
    reference: Reference

    @classmethod
    def open(cls, user: User, benchmark: Benchmark, target: int) -> "Playback":
        """Hidden patients' targets, and those that the user must still draw blind, are not found."""
        references = visible_references(user).filter(is_current=True, target__benchmarks=benchmark)
        details = references.select_related("target__structure", "target__scan__patient__study")
        return cls(benchmark, get_object_or_404(details, target=target))

    @cached_property
    def truth(self) -> Track:
        return self.reference.track

    @cached_property
    def takes(self) -> dict[int, Take]:
        """By entry, the best first."""
        entries = list(self.benchmark.entries.select_related("configuration__version"))
        names, takes = distinct_names(entries), []
        rows = self.reference.scores.values_list("run__configuration", "run__seed", "run", "values")
        scores = {
            (configuration, seed): (run, Score.from_bytes(values))
            for configuration, seed, run, values in rows
        }
        for entry in entries:
            own = {
                seed: scores[key] for seed in entry.seeds if (key := (entry.configuration_id, seed)) in scores
            }
            if own:
                seed, (run, score) = min(own.items(), key=lambda item: item[1][1].mean_iou)
                shown_seed = seed if len(entry.seeds) > 1 else None
                takes.append(Take(entry.pk, names[entry.pk], run, shown_seed, score.mean_iou, score.failed))
        return {take.entry: take for take in sorted(takes, key=lambda take: -take.mean_iou)}

    def outline(self, entry: int) -> Outline:
        if entry not in self.takes:
            raise Http404("That tracker has no result on this target.")
        take = self.takes[entry]
        return tracker_outline(take.name, get_object_or_404(Result, run=take.run).load(), self.truth)

    def outlines(self, entries: Sequence[int]) -> list[Outline]:
        return [reference_outline(self.truth), *map(self.outline, dict.fromkeys(entries))]
