"""Starting, stopping and killing the one-machine install."""

import stat

import psutil
import pytest
import requests

from tests.site.install import PLUGINS, Client, Install, Site, wait_for


def processes_of(install):
    return psutil.Process(install.server.pid).children(recursive=True)


def all_gone(processes):
    return not any(process.is_running() and process.status() != psutil.STATUS_ZOMBIE for process in processes)


@pytest.fixture
def own_site(tmp_path):
    with Install(tmp_path / "home", USTRACK_PLUGINS=PLUGINS, USTRACK_LEASE_SECONDS="3") as install:
        yield Site(install)


def test_a_new_install_is_private(site):
    listening = [
        connection.laddr
        for process in processes_of(site.install)
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    ]
    assert listening == [("127.0.0.1", site.install.port)]
    assert stat.S_IMODE((site.install.home / "secret.key").stat().st_mode) == 0o600
    assert "URLconf" not in site.admin.request("GET", "/nowhere/").text
    assert requests.get(site.used_link).status_code == 410
    assert requests.get(f"{site.url}/healthz").status_code == 200


def test_the_web_process_has_not_loaded_torch(site):
    site.admin.get("/api/trackers/")
    [web] = [process for process in processes_of(site.install) if "web" in process.cmdline()]
    assert not [mapped.path for mapped in web.memory_maps() if "libtorch" in mapped.path]


def test_a_port_in_use_is_a_plain_message(site):
    second = site.install.run("serve", "--port", site.install.port)
    assert second.returncode == 1
    assert second.stderr.startswith(f"ustrack: cannot listen on port {site.install.port}")


def test_ctrl_c_stops_everything_and_a_restart_finishes_the_work(own_site, small_dataset):
    install = own_site.install
    [entry] = own_site.enter(own_site.imported(small_dataset), "slow")
    wait_for(lambda: own_site.counts(entry)["running"])
    processes = processes_of(install)

    install.stop()
    assert install.server.returncode == 0
    wait_for(lambda: all_gone(processes), seconds=5)

    install.start()
    [row] = own_site.finished_leaderboard(entry["benchmark"])["rows"]
    assert (row["targets"], row["failed"]) == (4, 0)
    assert max(run["attempts"] for run in Client(install.link).get("/api/runs/")["results"]) == 2


def test_a_killed_worker_is_replaced_and_nothing_outlives_a_killed_server(own_site, small_dataset):
    install = own_site.install
    [entry] = own_site.enter(own_site.imported(small_dataset), "slow")
    wait_for(lambda: own_site.counts(entry)["running"])
    [worker] = [process for process in processes_of(install) if "runs" in process.cmdline()]

    worker.kill()
    [row] = own_site.finished_leaderboard(entry["benchmark"])["rows"]
    assert (row["targets"], row["failed"]) == (4, 0)

    processes = processes_of(install)
    install.server.kill()
    wait_for(lambda: all_gone(processes), seconds=5)
