"""Trains a tracker's network, and makes a new plugin folder of it."""

import shutil
from collections.abc import Callable
from functools import partial

import cv2
import torch
from safetensors.torch import load_file

from trackers.deep.devices import choose_device
from trackers.deep.stored import place, save_weights
from trackers.deep.training.card import write_card
from trackers.deep.training.folder import check_destination, copy_plugin
from trackers.deep.training.loop import run_steps
from trackers.deep.training.objective import Objective
from trackers.deep.training.plan import Plan
from trackers.deep.training.record import RECIPE, trained_patients, write_patients
from trackers.deep.training.validation import validation_auc
from trackers.running.child.loading import load_class

# Of the steps and the rate that training from scratch takes.
FINE_TUNING_SHARES = 0.1, 0.2


def train(plan: Plan, on_step: Callable[[int, int], object] = lambda done, total: None) -> None:
    """`plan.out` appears only when it is complete. After an interruption, the same plan goes on."""
    spec, draft = plan.spec, plan.workshop / "plugin"
    check_destination(spec, plan.out)
    device = choose_device(plan.device)
    copy_plugin(
        spec, draft, plan.out.name, f"{spec.title}, {'fine-tuned' if plan.fine_tune else 'retrained'}"
    )
    write_patients(draft, plan.patients | (trained_patients(spec) if plan.fine_tune else set()))

    torch.set_num_threads(plan.threads)
    cv2.setNumThreads(1)
    torch.manual_seed(plan.seed)
    load = partial(load_class, str(spec.path), version=spec.version, bundled=spec.bundled)
    tracker = load(spec.module, spec.class_name)
    objective: Objective = load(RECIPE, "Training")(tracker, plan.footage)
    if plan.fine_tune:
        objective.network.load_state_dict(load_file(tracker.weights))
    of_steps, of_rate = FINE_TUNING_SHARES if plan.fine_tune else (1, 1)
    rate = plan.rate or of_rate * objective.rate
    history = run_steps(
        place(objective, device),
        steps=round(of_steps * objective.steps) if plan.steps is None else plan.steps,
        rate=rate,
        seed=plan.seed,
        checkpoint=plan.workshop / f"{plan.fingerprint()}.checkpoint",
        on_step=on_step,
    )

    weights = draft / tracker.weights.name
    save_weights(objective.network, weights)
    offered = spec.parameters.get("device")
    on_device = {"device": plan.device} if offered and plan.device in offered.choices else {}
    # Simulated scans say little of how well a tracker has adapted to real ones.
    auc = None if plan.fine_tune else validation_auc(str(draft), on_device)
    write_card(weights, plan, rate, history, auc)
    draft.rename(plan.out)
    shutil.rmtree(plan.workshop)
