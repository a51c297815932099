import pytest

from trackers.running.confinement import MEGABYTE, Confinement
from trackers.running.proof import confinement_problem
from trackers.running.runner import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner() as shared:
        yield shared


@pytest.fixture(scope="session")
def confined():
    """With small limits, so that a plugin need use little to pass them."""
    limits = Confinement(memory_bytes=128 * MEGABYTE, scratch_bytes=4 * MEGABYTE, output_bytes=MEGABYTE)
    with Runner(confinement=limits) as shared:
        problem = confinement_problem(shared)
        if "that needs Linux" in problem or "Landlock is not available" in problem:
            pytest.skip(f"This machine {problem}")
        assert not problem
        yield shared
