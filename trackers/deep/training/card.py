"""The model card that goes beside a file of weights."""

import statistics
from pathlib import Path

from trackers.deep.training import validation
from trackers.deep.training.loop import History
from trackers.deep.training.plan import Plan


def write_card(weights: Path, plan: Plan, rate: float, history: History, auc: float | None) -> None:
    tenth = max(1, len(history.losses) // 10)
    first, last = (
        statistics.fmean(part or [0]) for part in (history.losses[:tenth], history.losses[-tenth:])
    )
    facts = {
        "Started from": f"{plan.spec.id}, version {plan.spec.version}"
        if plan.fine_tune
        else "random weights",
        "Data": plan.data,
        "Credit": plan.credit,
        "Command": plan.command and f"`{plan.command}`",
        "Training": f"{len(history.losses):,} steps of Adam at a rate of up to {rate:g}, seed {plan.seed}",
        "Time": f"{history.cpu_seconds:,.0f} CPU seconds",
        "Loss": f"{first:.3g} in the first tenth of the steps, {last:.3g} in the last"
        if history.losses
        else "",
        "Validation": "none; score it on other patients"
        if auc is None
        else f"AUC {auc:.3f} {validation.METHOD}",
        "Size": f"{weights.stat().st_size / 1000:,.0f} kB, float16",
    }
    lines = [f"# {weights.name}", "", *(f"- **{name}:** {fact}" for name, fact in facts.items() if fact)]
    weights.with_suffix(".md").write_text("\n".join(lines) + "\n", encoding="utf-8")
