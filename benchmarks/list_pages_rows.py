"""Fills the install in USTRACK_HOME for benchmarks.list_pages: SCANS scans, and every tracker's runs."""

import sys

import ustrack_web.commands  # noqa: F401 (it sets Django up)
from trackers.running.discovery import list_trackers
from ustrack_web.accounts.services import first_administrator
from ustrack_web.annotations.models import Reference
from ustrack_web.jobs.models import Status
from ustrack_web.runs.benchmarks import create_benchmark
from ustrack_web.runs.entries import configure, enter
from ustrack_web.runs.models import Result, Run
from ustrack_web.studies.models import Patient, Scan, Structure, Study, Target

SCANS_PER_PATIENT = 5


def main(count: int) -> None:
    """The lists read no frames or boxes, so the rows have none."""
    study, structure = Study.objects.create(name="large"), Structure.objects.all()[0]
    patients = Patient.objects.bulk_create(
        Patient(study=study, pseudonym=f"p{number}", hidden=number % 4 == 0)
        for number in range(count // SCANS_PER_PATIENT)
    )
    scans = Scan.objects.bulk_create(
        Scan(patient=patient, name=f"{patient}-{number}", frames=200, width=640, height=480)
        for patient in patients
        for number in range(SCANS_PER_PATIENT)
    )
    targets = Target.objects.bulk_create(
        Target(scan=scan, structure=structure, name=scan.name, approved=True) for scan in scans
    )
    Reference.objects.bulk_create(
        Reference(target=target, number=1, arrays=b"", start="0,1.0,1.0,9.0,9.0") for target in targets
    )
    owner = first_administrator()
    configurations = [configure(spec, {}) for spec in list_trackers()]
    enter(create_benchmark(owner, "large", [study]), configurations, owner, seeds=[0])
    Run.objects.update(status=Status.DONE)
    Result.objects.bulk_create(
        Result(run_id=run, arrays=b"") for run in Run.objects.values_list("pk", flat=True)
    )


if __name__ == "__main__":
    main(int(sys.argv[1]))
