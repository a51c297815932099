import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from tests.plugins.scenes import BOX, follow, miss, texture, view
from trackers.cli.main import main
from trackers.deep.training import loop
from trackers.deep.training.background import fine_tune
from trackers.deep.training.footage import Example
from trackers.deep.training.plan import Plan
from trackers.deep.training.record import is_trainable, trained_patients
from trackers.deep.training.sources import simulated_footage
from trackers.deep.training.train import train
from trackers.errors import InputError
from trackers.formats.dataset import read_dataset, write_index
from trackers.running.discovery import BUNDLED, find_tracker, list_trackers
from trackers.simulation.clip import Clip

NETWORKS = ["siamfc", "cfnet-1", "seq-cfnet-5", "dcfnet", "mdnet", "sanet", "dlt"]


class StopError(Exception):
    pass


@pytest.fixture(scope="module")
def footage():
    return simulated_footage(2, seed=0)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dataset")
    size = ["--width", "160", "--height", "128", "--frames", "5"]
    assert main(["simulate", "--out", str(folder), "--preset", "median", "--patients", "3", *size]) == 0
    rows = [
        {"sequence": entry.sequence, "patient": patient, "structure": "nerve", "split": split}
        for entry, patient, split in zip(read_dataset(folder), "abc", ["open", "open", "hidden"], strict=True)
    ]
    write_index(folder, rows)
    (folder / "first.csv").write_text(f"sequence\n{rows[0]['sequence']}\n")
    return folder


def tuning(tracker_id, footage, out, **settings):
    return Plan(spec=find_tracker(tracker_id), footage=footage, out=out, fine_tune=True, **settings)


def weights(folder):
    (path,) = folder.glob("*.safetensors")
    return path


def ustrack(*arguments):
    return main(list(map(str, arguments)))


def test_every_offline_tracker_can_be_trained_and_ships_small_weights_with_a_card():
    trainable = {spec.id for spec in list_trackers() if is_trainable(spec)}
    assert trainable == {*NETWORKS, "cfnet-5", "seq-cfnet-1"}
    files = list(BUNDLED.glob("*/*.safetensors"))
    assert sum(path.stat().st_size for path in files) < 40e6
    for path in files:
        assert {values.dtype for values in load_file(path).values()} <= {torch.float16, torch.int64}
        assert "Validation:** AUC" in path.with_suffix(".md").read_text()


@pytest.mark.parametrize("tracker_id", NETWORKS)
def test_fine_tuning_makes_a_plugin_whose_every_kernel_has_moved_a_little(tracker_id, footage, tmp_path):
    train(tuning(tracker_id, footage, tmp_path / "mine", steps=3, rate=1e-3))
    path = weights(tmp_path / "mine")
    tuned, shipped = load_file(path), load_file(find_tracker(tracker_id).path / path.name)
    moves = [(tuned[name] - values).abs().max() for name, values in shipped.items() if values.ndim > 1]
    assert 0 < min(moves) <= max(moves) < 0.02
    assert [path.name for path in tmp_path.iterdir()] == ["mine"]
    canvas = texture()
    assert miss(follow(str(tmp_path / "mine"), [view(canvas), view(canvas, (4, 3))], BOX)[0], (4, 3)) < 3


@pytest.mark.parametrize("tracker_id", NETWORKS[:4])
def test_the_paper_preset_of_a_siamese_tracker_follows_a_move(tracker_id):
    canvas = texture()
    assert miss(follow(tracker_id, [view(canvas), view(canvas, (6, 3))], preset="paper")[0], (6, 3)) < 2


def test_an_interrupted_training_goes_on_to_the_same_weights(footage, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY_SECONDS", 0)
    plan = tuning("mdnet", footage, tmp_path / "broken", steps=4)

    def stop_half_way(done, total):
        if done == 2:
            raise StopError

    with pytest.raises(StopError):
        train(plan, stop_half_way)
    assert not plan.out.exists()
    steps = []
    train(plan, lambda done, total: steps.append(done))
    assert steps == [3, 4]

    train(replace(plan, out=tmp_path / "whole"))
    train(replace(plan, out=tmp_path / "reseeded", seed=1))
    broken, whole, reseeded = (
        weights(tmp_path / name).read_bytes() for name in ("broken", "whole", "reseeded")
    )
    assert broken == whole != reseeded


def test_other_data_or_settings_never_take_over_a_checkpoint(footage, tmp_path):
    plan = tuning("dcfnet", footage, tmp_path)
    changes = [{}, {"seed": 1}, {"steps": 5}, {"rate": 0.1}, {"fine_tune": False}, {"footage": footage[:1]}]
    assert len({replace(plan, **change).fingerprint() for change in changes}) == len(changes)


def test_training_from_scratch_lowers_the_loss_and_writes_a_card(tmp_path, capsys):
    options = ["--simulated", 3, "--steps", 30, "--threads", 1, "--credit", "A. Lab"]
    assert ustrack("train", "dcfnet", *options, "--out", tmp_path / "new") == 0
    card = (tmp_path / "new" / "dcfnet.md").read_text()
    assert card in capsys.readouterr().out
    facts = dict(line[4:].split(":** ") for line in card.splitlines()[2:])
    assert facts["Credit"] == "A. Lab"
    assert facts["Command"] == "`ustrack train dcfnet --simulated 3 --steps 30 --seed 0 --threads 1`"
    assert float(facts["Loss"].split()[0]) > float(facts["Loss"].split()[-4])
    assert 0.5 < float(facts["Validation"].split()[1]) < 1
    assert not trained_patients(find_tracker(str(tmp_path / "new")))


def test_a_tuned_tracker_remembers_its_patients_and_is_not_scored_on_them(dataset, tmp_path, capsys):
    first, second, results = tmp_path / "first", tmp_path / "second", tmp_path / "results"
    options = ["--steps", 1, "--threads", 1]
    assert ustrack("train", "dcfnet", "--from", dataset / "first.csv", "--out", first, *options) == 0
    assert trained_patients(find_tracker(str(first))) == {"a"}

    capsys.readouterr()
    assert ustrack("eval", dataset / "first.csv", "--tracker", first, "--out", results) == 1
    assert "trained on" in capsys.readouterr().err
    assert ustrack("eval", dataset, "--tracker", first, "--out", results) == 0
    assert "trained on" in capsys.readouterr().err
    scored = {path.stem for path in (results / "first").glob("*.txt")}
    assert scored == {entry.sequence for entry in read_dataset(dataset) if entry.patient != "a"}

    (dataset / "others.csv").write_text("\n".join(["sequence", *scored]))
    assert ustrack("train", first, "--from", dataset / "others.csv", "--out", second, *options) == 0
    # It inherits a, learns b, and never sees the hidden c.
    assert trained_patients(find_tracker(str(second))) == {"a", "b"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ncc"], "cannot be trained"),
        (["dcfnet", "--out", "taken"], "already exists"),
        (["dcfnet", "--out", "two words", "--simulated", "1"], "named after its folder"),
        (["dcfnet", "--steps", "-1"], "--steps must be"),
        (["dcfnet", "--rate", "nan"], "--rate must be"),
        (["dcfnet", "--simulated", "1", "--rate", "1e30", "--threads", "1"], "diverged"),
        (["dcfnet", "--simulated", "0"], "nothing to train on"),
        (["dcfnet", "--stills", "taken"], "has 0 pictures"),
        (["dcfnet", "--from", "taken"], "not a dataset"),
        (["dcfnet", "--from", "taken", "--stills", "taken"], "leave them out"),
    ],
)
def test_bad_input_gets_a_plain_message_and_loses_nothing(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "notes.txt").write_text("mine")
    assert ustrack("train", *arguments) == 1
    assert message in capsys.readouterr().err
    assert [path.name for path in tmp_path.glob("[!.]*/*")] == ["notes.txt"]


def examples():
    clip = Clip(frames=4, size=(160, 128))
    return [Example(clip, clip.truth, "Zoë")]


def test_a_child_process_fine_tunes_and_reports_its_progress(tmp_path):
    shares = []
    fine_tune(find_tracker("dcfnet"), examples(), tmp_path / "mine", steps=3, on_progress=shares.append)
    np.testing.assert_allclose(shares, [0.1, 0.4, 0.7, 1])
    assert trained_patients(find_tracker(str(tmp_path / "mine"))) == {"Zoë"}


def test_the_childs_complaint_reaches_the_caller(tmp_path):
    with pytest.raises(InputError, match="named after its folder"):
        fine_tune(find_tracker("dcfnet"), examples(), tmp_path / "two words")


def test_raising_from_the_progress_callback_ends_the_child(tmp_path):
    def cancel(share):
        if share > 0.1:
            raise StopError

    with pytest.raises(StopError):
        fine_tune(find_tracker("dcfnet"), examples(), tmp_path / "mine", steps=10**6, on_progress=cancel)
    assert not (tmp_path / "mine").exists()


def test_the_caller_of_a_child_process_needs_no_torch():
    code = (
        "import sys, trackers.deep.training.background, trackers.cli.train; sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
