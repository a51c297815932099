"""The compose file's services, on machines that share only the database, the broker and a bucket."""

import os
import stat
import subprocess

import boto3
import pytest
from moto.server import ThreadedMotoServer

from tests.services import free_port
from tests.site.contents import contents_of
from tests.site.install import ONE_MACHINE, Install, Site
from tests.site.team import COMPOSE, SERVICES, Team

CREDENTIALS = {"aws_access_key_id": "test", "aws_secret_access_key": "test"}


@pytest.fixture
def bucket():
    port = free_port()
    server = ThreadedMotoServer("127.0.0.1", port, verbose=False)
    server.start()
    endpoint = f"http://127.0.0.1:{port}"
    boto3.client("s3", "us-east-1", endpoint_url=endpoint, **CREDENTIALS).create_bucket(Bucket="scans")
    credentials = {name.upper(): value for name, value in CREDENTIALS.items()}
    yield {"USTRACK_BUCKET": "scans", "AWS_ENDPOINT_URL": endpoint, **credentials}
    server.stop()


def test_only_the_site_is_published_and_nothing_runs_as_root():
    assert [name for name, service in COMPOSE.items() if "ports" in service] == ["web"]
    assert all(
        service.get("user") == service["image"].split(":")[0]
        for service in COMPOSE.values()
        if "image" in service
    )
    assert all(
        "healthcheck" in service for service in COMPOSE.values() if service.get("restart") == "unless-stopped"
    )


def test_the_database_password_is_made_once(tmp_path):
    [script] = COMPOSE["secrets"]["command"]
    passwords = set()
    for _ in range(2):
        subprocess.run(
            [*COMPOSE["secrets"]["entrypoint"], script.replace("$$", "$")], cwd=tmp_path, check=True
        )
        passwords.add((tmp_path / "password").read_text())

    [password] = passwords
    assert len(password) == 48
    assert (tmp_path / "pgpass").read_text() == f"*:*:*:ustrack:{password}\n"
    assert stat.S_IMODE((tmp_path / "pgpass").stat().st_mode) == 0o600


@pytest.mark.skipif("USTRACK_TEST_DATABASE_URL" not in os.environ, reason="needs .ci/with-services")
def test_a_one_machine_install_moves_to_a_team_and_goes_on(tmp_path, small_dataset, bucket):
    with Install(tmp_path / "alone", services=ONE_MACHINE) as alone:
        site = Site(alone)
        study = site.imported(small_dataset)
        [entry] = site.enter(study, "ncc")
        site.finished_leaderboard(entry["benchmark"])
        before = contents_of(site.admin)
        assert alone.run("backup", tmp_path / "backup.zip").returncode == 0

    team = Team(tmp_path / "team", **bucket)
    assert team.run("migrate").returncode == 0
    assert not any(map(team.healthy, ["web", "runs"]))
    restored = team.run("restore", tmp_path / "backup.zip")
    assert restored.returncode == 0, restored.stderr

    with team:
        site = Site(team)
        assert all(map(team.healthy, SERVICES))
        assert contents_of(site.admin) == before

        video = next(small_dataset.glob("*/video.*"))
        assert site.admin.upload(video, site.new_study()["id"])["scan"]
        site.admin.post("/api/entries/", benchmark=entry["benchmark"], trackers=["sono"])
        assert [row["failed"] for row in site.finished_leaderboard(entry["benchmark"])["rows"]] == [0, 0]
    assert not list((tmp_path / "team").glob("*/files"))
