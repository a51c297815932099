"""An install, and the ways in which it can be hurt."""

import sqlite3
import subprocess
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil

from tests.services import Postgres, Redis
from tests.site.install import ONE_MACHINE, PLUGINS, Install, Site
from tests.site.team import Team
from trackers.simulation.dataset import write_dataset

LEASE_SECONDS = 4
SETTINGS = {"USTRACK_PLUGINS": PLUGINS, "USTRACK_LEASE_SECONDS": str(LEASE_SECONDS)}


class Rig(ABC):
    site: Site
    broker_url: str

    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        self.home = folder / "home"

    def dataset(self, patients: int, frames: int) -> Path:
        """Two targets for each patient."""
        root = self.folder / "dataset"
        write_dataset(root, ["median", "carotid"], patients=patients, frames=frames, seed=1, size=(160, 128))
        return root

    def run_workers(self) -> list[psutil.Process]:
        ours = psutil.Process().children(recursive=True)
        return [process for process in ours if "runs" in process.as_dict(["cmdline"], [])["cmdline"]]

    def kill_worker(self) -> None:
        for worker in self.run_workers()[:1]:
            worker.kill()

    def freeze_worker(self) -> None:
        """For long enough to lose its leases; it then wakes and tries to hand in its results."""
        for worker in self.run_workers()[-1:]:
            worker.suspend()
            time.sleep(2 * LEASE_SECONDS)
            worker.resume()

    @abstractmethod
    def empty_broker(self) -> None: ...

    @abstractmethod
    def restart_database(self) -> None: ...


class TeamRig(Rig):
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        super().__init__(folder, stack)
        self.database = stack.enter_context(Postgres(durable=True))
        self.broker = stack.enter_context(Redis())
        self.broker_url = self.broker.url
        services = {"DATABASE_URL": self.database.url, "BROKER_URL": self.broker_url}
        self.site = Site(stack.enter_context(Team(self.home, services=services, **SETTINGS)))
        self.site.install.add("runs")

    def kill_worker(self) -> None:
        super().kill_worker()
        self.site.install.add("runs")

    def empty_broker(self) -> None:
        self.broker.crash()
        time.sleep(1)
        self.broker.start()

    def restart_database(self) -> None:
        self.database.crash()
        time.sleep(1)
        self.database.start()


class OneMachine(Rig):
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        super().__init__(folder, stack)
        self.broker_url = f"sqla+sqlite:///{self.home / 'queue.sqlite3'}"
        self.site = Site(stack.enter_context(alone(self.home)))

    def empty_broker(self) -> None:
        with closing(sqlite3.connect(self.home / "queue.sqlite3", timeout=30)) as queue, queue:
            queue.execute("DELETE FROM kombu_message")

    def restart_database(self) -> None:
        """SQLite has no server: every process that has it open dies at once."""
        server = psutil.Process(self.site.install.server.pid)
        processes = [server, *server.children()]
        for process in processes:
            process.kill()
        psutil.wait_procs(processes, timeout=5)
        self.site.install.start()


def alone(home: Path) -> Install:
    return Install(home, services=ONE_MACHINE, **SETTINGS)


@contextmanager
def standing(kind: type[Rig], small_disk: bool) -> Iterator[Rig]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if small_disk:
            (folder / "home").mkdir()
            subprocess.check_call(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", folder / "home"])
            stack.callback(lambda: subprocess.check_call(["umount", "--lazy", folder / "home"]))
        yield kind(folder, stack)
