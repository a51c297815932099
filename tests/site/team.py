"""The services of docker-compose.yml, run as plain processes."""

import subprocess
from pathlib import Path

import requests
import yaml

from tests.services import listening, wait_for
from tests.site.install import USTRACK, Install

COMPOSE = yaml.safe_load((Path(__file__).parents[2] / "docker-compose.yml").read_text())["services"]
SERVICES = ["web", "interactive", "ingest", "runs", "sweeper"]


class Team(Install):
    """With a bucket, each service has a home of its own, as it would on a machine of its own."""

    def start(self):
        migrated = self.run(*COMPOSE["migrate"]["command"])
        assert migrated.returncode == 0, migrated.stderr
        self.processes = []
        for service in SERVICES:
            self.add(service)
        wait_for(lambda: listening(self.port) and requests.get(f"{self.url}/healthz").ok)
        self.link = self.run("link", "--port", self.port).stdout.strip()
        return self

    def add(self, service):
        command = [word.replace("0.0.0.0", "127.0.0.1") for word in COMPOSE[service]["command"]]
        environment = dict(self.environment)
        if "USTRACK_BUCKET" in environment:
            environment["USTRACK_HOME"] = str(self.home / f"{service}-{len(self.processes)}")
        self.processes.append(subprocess.Popen([USTRACK, *command, *self.port_of(service)], env=environment))

    def healthy(self, service):
        return self.run(*COMPOSE[service]["healthcheck"]["test"][2:], *self.port_of(service)).returncode == 0

    def port_of(self, service):
        return ["--port", str(self.port)] if service == "web" else []

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()
