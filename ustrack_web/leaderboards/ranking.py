"""A leaderboard, from stored scores."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from statistics import fmean
from typing import Any

from trackers.metrics.score import COLUMN, stack_stored
from trackers.metrics.summary import ranked, summarise_matrix
from trackers.report.figures import precision_figure, success_figure
from ustrack_web.leaderboards.selection import Case, Selection, count_patients
from ustrack_web.runs.entries import distinct_names
from ustrack_web.runs.models import Benchmark, Entry, Score


def leaderboard(benchmark: Benchmark, selection: Selection) -> dict[str, Any]:
    entries = list(benchmark.entries.select_related("configuration__version")) if selection.cases else []
    names = distinct_names(entries)
    scores = scores_by_entry(benchmark, entries, selection.cases)
    chosen_structures = {case.structure for case in selection.cases}
    chosen_patients = {case.patient for case in selection.cases}
    structures = [name for name in selection.structures if name in chosen_structures]
    patients = {pk: name for pk, name in selection.patients.items() if pk in chosen_patients}

    summaries, rows, incomplete = {}, {}, []
    for entry in entries:
        name, needed = names[entry.pk], len(selection.cases) * len(entry.seeds)
        identity = {"entry": entry.pk, "name": name, "version": entry.configuration.version.digest}
        # A mean over other targets is not comparable, so an entry is ranked only when it has them all.
        if len(scores[entry.pk]) < needed:
            incomplete.append({**identity, "scored": len(scores[entry.pk]), "needed": needed})
            continue
        cases, stored = zip(*scores[entry.pk], strict=True)
        matrix = stack_stored(stored)
        aucs = matrix[:, COLUMN["auc"]].tolist()
        summaries[name] = summarise_matrix(matrix)
        rows[name] = {
            **identity,
            **summaries[name].as_json(),
            "auc_by_structure": means_by(structures, (case.structure for case in cases), aucs),
            "auc_by_patient": means_by(patients, (case.patient for case in cases), aucs),
        }

    return {
        "split": selection.split,
        "withheld": selection.withheld,
        "target_count": len(selection.cases),
        "patient_count": count_patients(selection.cases),
        "simulated": any(case.simulated for case in selection.cases),
        "structures": structures,
        "patients": [{"id": pk, "name": name} for pk, name in patients.items()],
        "rows": [
            {"rank": 1 + sum(other.auc > summary.auc for other in summaries.values()), **rows[name]}
            for name, summary in ranked(summaries)
        ],
        "incomplete": incomplete,
        "figures": {"success": success_figure(summaries), "precision": precision_figure(summaries)},
    }


def scores_by_entry(
    benchmark: Benchmark, entries: Sequence[Entry], cases: Sequence[Case]
) -> dict[int, list[tuple[Case, bytes | memoryview]]]:
    entry_of = {(entry.configuration_id, seed): entry.pk for entry in entries for seed in entry.seeds}
    case_of = {case.target: case for case in cases}
    stored = Score.objects.filter(
        reference__is_current=True,
        reference__target__benchmarks=benchmark,
        run__configuration__in=[entry.configuration_id for entry in entries],
    ).values_list("run__configuration", "run__seed", "reference__target", "values")
    scores = defaultdict(list)
    for configuration, seed, target, values in stored:
        if target in case_of and (configuration, seed) in entry_of:
            scores[entry_of[configuration, seed]].append((case_of[target], values))
    return scores


def means_by(groups: Iterable[Hashable], keys: Iterable[Hashable], values: Iterable[float]) -> list[float]:
    members = defaultdict(list)
    for key, value in zip(keys, values, strict=True):
        members[key].append(value)
    return [fmean(members[group]) for group in groups]
