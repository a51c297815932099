"""Pretrained weights, through the real hub client and a hub on this machine."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from trackers.running.discovery import find_tracker
from trackers.running.weights import fetch_weights

REVISION = "a" * 40
SCRIPT = f"""
import json, pathlib, sys
from trackers.running.weights import Weights, WeightsError, fetch_weights
for repo in sys.argv[1:]:
    try:
        answer = pathlib.Path(fetch_weights([Weights(repo, "{REVISION}")], {{}})["weights"]).read_text()
    except WeightsError as error:
        answer = str(error)
    print(json.dumps(answer))
"""


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.seen.append((self.command, self.path, self.headers["Authorization"]))
        sizes = {
            f"/lab/{name}/resolve/{REVISION}/model.safetensors": size
            for name, size in [("net", 7), ("huge", 1 << 40)]
        }
        self.send_response(200 if self.path in sizes else 404)
        self.send_header("Content-Length", str(sizes.get(self.path, 0)))
        self.send_header("X-Repo-Commit", REVISION)
        self.send_header("ETag", '"1234"')
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(b"weights")

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        server.seen = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def in_new_process(folder, code, *arguments, **variables):
    """The hub's client reads its settings once, as it is imported."""
    environment = {"PATH": os.environ["PATH"], "HF_HOME": str(folder), **variables}
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout


def test_a_file_is_fetched_once_without_the_users_token_and_a_failure_says_what_to_do(hub, tmp_path):
    repos = "lab/net", "lab/net", "lab/absent", "lab/huge"
    address = f"http://127.0.0.1:{hub.server_port}"
    printed = in_new_process(tmp_path, SCRIPT, *repos, HF_ENDPOINT=address, HF_TOKEN="made-up")
    first, again, absent, huge = map(json.loads, printed.splitlines())
    assert first == again == "weights"
    assert "FOLDER/lab/absent/model.safetensors, and set USTRACK_WEIGHTS=FOLDER" in absent
    assert "over 4 GiB" in huge
    assert [path for method, path, _ in hub.seen if method == "GET" and "/resolve/" in path] == [
        f"/lab/net/resolve/{REVISION}/model.safetensors"
    ]
    assert {token for _, _, token in hub.seen} == {None}


def test_without_its_weights_a_tracker_is_unavailable(tmp_path):
    code = "from trackers.running.discovery import find_tracker; print(find_tracker('hcft').problem)"
    problem = in_new_process(tmp_path, code, HF_HUB_OFFLINE="1")
    assert "timm/resnet18.a1_in1k" in problem
    assert "USTRACK_WEIGHTS" in problem


def test_a_named_folder_comes_first_and_the_backbone_chooses_the_file(tmp_path, monkeypatch):
    path = tmp_path / "timm/vgg16.tv_in1k/model.safetensors"
    path.parent.mkdir(parents=True)
    path.touch()
    monkeypatch.setenv("USTRACK_WEIGHTS", str(tmp_path))
    assert fetch_weights(find_tracker("hcft").weights, {"backbone": "vgg16"}) == {"weights": str(path)}
