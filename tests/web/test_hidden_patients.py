"""A researcher gets status, and means over at least five hidden patients: nothing else."""

import pytest

from tests.web import factories


@pytest.fixture
def researcher(study):
    return factories.client("researcher", study)


def hidden_benchmark(study, structures):
    targets = [factories.target(study, hidden=True, structure=structure) for structure in structures]
    benchmark = factories.entered(study, "static")
    factories.do_runs()
    return benchmark, targets


def urls_of(benchmark):
    return [f"{prefix}/benchmarks/{benchmark.pk}/leaderboard/" for prefix in ("/api", "")]


def test_four_patients_are_too_few_however_many_scans_they_have(study, researcher):
    for _ in range(2):
        factories.target(study, patient="twice", hidden=True)
    benchmark, _ = hidden_benchmark(study, ["median nerve"] * 3)
    url = urls_of(benchmark)[0]

    board = researcher.get(url, {"split": "hidden"}).json()

    assert (board["rows"], board["figures"]["success"]["data"]) == ([], [])
    assert "5" in board["withheld"]
    assert factories.client("annotator", study).get(url).json()["rows"]


def test_five_patients_give_a_mean_and_no_patient(study, researcher):
    benchmark, targets = hidden_benchmark(study, ["median nerve"] * 5)
    entry = benchmark.entries.get()
    patient = targets[0].scan.patient

    [row] = researcher.get(urls_of(benchmark)[0]).json()["rows"]

    assert (row["targets"], row["auc_by_patient"]) == (5, [])
    assert researcher.get(f"/api/entries/{entry.pk}/").json()["runs"]["done"] == 5
    for url in urls_of(benchmark):
        assert researcher.get(url, {"patient": patient.pk}).status_code == 403
    lists = [f"/api/{name}/" for name in ("patients", "scans", "targets", "runs", f"entries/{entry.pk}/runs")]
    assert [researcher.get(url).json()["count"] for url in lists] == [0] * len(lists)
    for url in [*urls_of(benchmark), f"/entries/{entry.pk}/", f"/studies/{study.pk}/"]:
        text = researcher.get(url).text
        assert patient.pseudonym not in text
        assert targets[0].name not in text


def test_a_large_group_is_withheld_when_subtracting_it_would_reveal_a_small_one(study, researcher):
    benchmark, _ = hidden_benchmark(study, ["median nerve"] * 5 + ["sciatic nerve"])

    assert researcher.get(urls_of(benchmark)[0]).json()["rows"][0]["auc_by_structure"] == []
    for url in urls_of(benchmark):
        assert researcher.get(url, {"structure": "median nerve"}).status_code == 403


def test_the_open_split_holds_nothing_hidden(study, researcher):
    factories.target(study)
    benchmark, [hidden] = hidden_benchmark(study, ["sciatic nerve"])
    url = urls_of(benchmark)[0]

    board = researcher.get(url).json()

    assert (board["split"], board["rows"][0]["targets"], board["structures"]) == ("open", 1, ["median nerve"])
    assert researcher.get(url, {"split": "open", "patient": hidden.scan.patient_id}).json()["rows"] == []


def test_a_researchers_own_benchmark_takes_no_hidden_target(study, researcher):
    open_target = factories.target(study)
    factories.target(study, hidden=True)
    benchmark = factories.entered(study, owner=researcher.user)
    researcher.post(f"/api/benchmarks/{benchmark.pk}/add-new-targets/")
    assert list(benchmark.targets.all()) == [open_target]


def test_a_later_open_scan_does_not_reveal_a_hidden_patient(study):
    factories.target(study, patient="same", hidden=True)
    assert factories.target(study, patient="same").scan.patient.hidden
