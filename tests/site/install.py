"""A real install for tests: `ustrack serve` with its workers, in its own home, database and broker."""

import itertools
import os
import re
import signal
import subprocess
import sys
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import redis
import requests

from tests.services import free_port, wait_for

USTRACK = os.environ.get("USTRACK_TEST_PROGRAM") or Path(sys.executable).with_name("ustrack")
PLUGINS = str(Path(__file__).parent / "plugins")
# Chromium draws its own address bar with web pages, which take longer to start than a test's page.
CHROMIUM_OPTIONS = [
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI"
]
ONE_MACHINE = {"DATABASE_URL": "", "BROKER_URL": ""}
redis_databases = itertools.cycle(range(1, 16))


def private_services():
    """An empty database and broker on the test servers, if the tests were given any."""
    urls = {}
    if url := os.environ.get("USTRACK_TEST_DATABASE_URL"):
        name = f"site_{uuid.uuid4().hex}"
        with psycopg.connect(url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        urls["DATABASE_URL"] = urlsplit(url)._replace(path=f"/{name}").geturl()
    if url := os.environ.get("USTRACK_TEST_BROKER_URL"):
        urls["BROKER_URL"] = urlsplit(url)._replace(path=f"/{next(redis_databases)}").geturl()
        redis.Redis.from_url(urls["BROKER_URL"]).flushdb()
    return urls


class Client:
    """One signed-in user of the REST API."""

    def __init__(self, link):
        self.url = link.partition("/sign-in/")[0]
        self.session = requests.Session()
        self.session.trust_env = False
        self.session.get(link).raise_for_status()

    def request(self, method, path, **options):
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.request(method, self.url + path, headers=headers, **options)

    def call(self, method, path, **options):
        response = self.request(method, path, **options)
        assert response.ok, response.text
        return response.json() if response.content else None

    def fetch(self, path):
        response = self.request("GET", path)
        assert response.ok, response.text
        return response.content

    def get(self, path, **query):
        return self.call("GET", path, params=query)

    def post(self, path, **body):
        return self.call("POST", path, json=body)

    def upload(self, path, study, patient="p1", structure="median nerve"):
        """Send a file, confirm a mask that keeps every pixel, and give the finished upload."""
        upload = self.settled(self.send(path, study=study, patient=patient, structure=structure))
        if upload["status"] == "unconfirmed":
            width, height = upload["width"], upload["height"]
            whole = {"outline": [[0, 0], [width, 0], [width, height], [0, height]]}
            upload = self.settled(self.post(f"/api/uploads/{upload['id']}/confirm/", mask=whole))
        return upload

    def send(self, path, **fields):
        with path.open("rb") as file:
            return self.call("POST", "/api/uploads/", data=fields, files={"file": file})

    def settled(self, upload):
        url = f"/api/uploads/{upload['id']}/"
        wait_for(lambda: self.get(url)["status"] not in ("queued", "running"))
        return self.get(url)


class Install:
    def __init__(self, home, command="serve", services=None, **environment):
        self.command = command
        self.home = home
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {
            **os.environ,
            "USTRACK_HOME": str(home),
            **(services or private_services()),
            **environment,
        }
        self.server = None

    def start(self):
        self.server = subprocess.Popen(
            [USTRACK, self.command, "--port", str(self.port)],
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        self.printed = self.server.stdout.readline() + self.server.stdout.readline()
        self.link = re.search(r"http://\S+", self.printed)[0]
        return self

    def stop(self):
        self.server.send_signal(signal.SIGINT)
        self.server.communicate(timeout=30)

    def run(self, *arguments):
        command = [USTRACK, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()


class Site:
    """A running install, with an administrator's client."""

    def __init__(self, install):
        self.install = install
        self.url = install.url
        self.used_link = install.link
        self.admin = Client(install.link)

    def new_study(self):
        return self.admin.post("/api/studies/", name=f"study-{uuid.uuid4().hex[:8]}")

    def imported(self, dataset):
        """A new study that holds the dataset."""
        study = self.new_study()
        done = self.install.run("import", dataset, "--study", study["name"])
        assert done.returncode == 0, done.stderr
        return study

    def enter(self, study, *trackers):
        """The entries of these trackers in a new benchmark."""
        benchmark = self.admin.post("/api/benchmarks/", name="benchmark", studies=[study["id"]])
        return self.admin.post("/api/entries/", benchmark=benchmark["id"], trackers=trackers)["results"]

    def counts(self, entry):
        return self.admin.get(f"/api/entries/{entry['id']}/")["runs"]

    def finished_leaderboard(self, benchmark_id):
        url = f"/api/benchmarks/{benchmark_id}/leaderboard/"
        wait_for(lambda: not self.admin.get(url)["incomplete"])
        return self.admin.get(url)

    def invite(self, role, *studies):
        """A sign-in link for a new member of these studies."""
        user = self.admin.post("/api/users/", username=f"{role}-{uuid.uuid4().hex[:6]}", role=role)
        for study in studies:
            url = f"/api/studies/{study['id']}/"
            self.admin.call("PATCH", url, json={"members": [*self.admin.get(url)["members"], user["id"]]})
        return self.admin.post(f"/api/users/{user['id']}/link/")["link"].removesuffix("?invited")
