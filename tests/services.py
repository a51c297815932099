"""A throwaway PostgreSQL and Redis on loopback. As a program, it runs a command that may use them."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.1)
    return value


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Postgres:
    def __init__(self, durable=False):
        self.port = free_port()
        self.url = f"postgres://ustrack@127.0.0.1:{self.port}/postgres"
        self.durable = durable
        # PostgreSQL refuses to run as root.
        self.owner = "postgres" if os.geteuid() == 0 else None

    def __enter__(self):
        self.data = tempfile.mkdtemp()
        if self.owner:
            shutil.chown(self.data, self.owner)
        self.call("initdb", "-U", "ustrack", "-A", "trust", "-E", "UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.data)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.data} -c fsync={self.durable}"
        self.call("pg_ctl", "-l", f"{self.data}/log", "-w", "start", "-o", options)

    def crash(self):
        self.call("pg_ctl", "-m", "immediate", "stop")

    def call(self, program, *arguments):
        path = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"))
        command = [path, "-D", self.data, *arguments]
        subprocess.run(command, user=self.owner, cwd="/", stdout=subprocess.DEVNULL, check=True)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(lambda: listening(self.port))

    def crash(self):
        self.process.kill()
        self.process.wait()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with Postgres() as database, Redis() as broker:
        urls = {"USTRACK_TEST_DATABASE_URL": database.url, "USTRACK_TEST_BROKER_URL": broker.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
