"""The learning curve, a sheet of drawings, and a table of scores."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image
from scipy import stats

SCORES = {"likeness": "Likeness", "stroke_f": "Stroke F"}
TITLES = {"untrained": "Untrained", "imitated": "Imitation", "rewarded": "Imitation, then reward"}
SHOWN_FAMILIES = "bicycle", "flower", "house", "spirals", "stars", "face"
NAVY, CORAL, SLATE, RULE = "#23395b", "#d9503c", "#56616f", "#e2e5ea"


def by_stage(rows, stages):
    """Each stage's rows, in the same order of tasks."""
    rows = sorted(rows, key=lambda row: row["task"])
    return {stage: [row for row in rows if row["agent"].endswith(stage)] for stage in stages}


def interval(values):
    """The mean, and the half-width of its 95% interval."""
    return np.mean(values), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values)


def table(played):
    scores = {
        TITLES[stage]: np.array([[row["scores"][name] for name in SCORES] for row in rows])
        for stage, rows in played.items()
    }
    scores["Gain from the reward"] = scores[TITLES["rewarded"]] - scores[TITLES["imitated"]]
    lines = [["Policy", *SCORES.values()], ["---", *["--:"] * len(SCORES)]]
    for title, values in scores.items():
        lines.append([title, *("{:.3f} ± {:.3f}".format(*interval(each)) for each in values.T)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def plot_curve(curve, rewards_in_a_step, path):
    """The right half compares each task with its own likeness after imitation."""
    figure = Figure(figsize=(10.8, 3.6), dpi=150, layout="constrained")
    figure.get_layout_engine().set(w_pad=0.12, h_pad=0.12, wspace=0.05)
    left, right = figure.subplots(1, 2)
    imitated = {p["step"]: np.array(p["likeness"]) for p in curve if p["stage"] != "rewarded"}
    last = imitated[max(imitated)]
    gains = {0: last - last} | {
        rewards_in_a_step * point["step"]: point["likeness"] - last
        for point in curve[len(imitated) :]
    }
    _plot(left, imitated, NAVY, "{:.2f}", "First, imitation", "Gradient steps", "Likeness")
    _plot(right, gains, CORAL, "{:+.2f}", "Then the reward", "Rewards", "Gain in likeness")
    left.set_ylim(0, 1.02)
    right.axhline(0, color=NAVY, lw=1)
    figure.savefig(path, pil_kwargs={"quality": 90})


def _plot(axes, values, colour, last_label, title, across, up):
    steps = list(values)
    means, errors = np.transpose([interval(each) for each in values.values()])
    axes.fill_between(steps, means - errors, means + errors, color=colour, alpha=0.14, lw=0)
    axes.plot(steps, means, color=colour, lw=2, solid_capstyle="round")
    label, paper = last_label.format(means[-1]), {"color": "white", "pad": 1}
    axes.text(steps[-1] * 1.02, means[-1], label, color=colour, va="center", bbox=paper)
    axes.set_title(title, loc="left", color=colour, weight="bold")
    axes.set_xlabel(across, color=SLATE)
    axes.set_ylabel(up, color=SLATE)
    axes.set_xlim(0, 1.12 * steps[-1])
    axes.grid(axis="y", color=RULE)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, colors=SLATE, pad=6)
    axes.set_axisbelow(True)


def show_drawings(played, path):
    """The first task to copy in each of some families, whatever its score."""
    rows = played["rewarded"]
    firsts = {}
    for place, row in enumerate(rows):
        if row["labels"]["kind"] == "replication":
            firsts.setdefault(row["labels"]["family"], place)
    places = [firsts[family] for family in SHOWN_FAMILIES if family in firsts] or [0]
    figure = Figure(figsize=(1.75 * len(places) + 0.3, 7.7), dpi=150, layout="constrained")
    grid = figure.subplots(1 + len(played), len(places), squeeze=False)
    lines = [("Target", rows, "target.png")]
    lines += [(TITLES[stage], own, "final.png") for stage, own in played.items()]
    for line, (title, own, file) in zip(grid, lines, strict=True):
        line[0].set_ylabel(
            title, color=CORAL if line[0] is grid[-1, 0] else NAVY, weight="bold", size=9
        )
        for axes, place in zip(line, places, strict=True):
            axes.imshow(Image.open(Path(own[place]["episode"], file)))
            axes.set(xticks=[], yticks=[])
            axes.spines[:].set_color(RULE)
            if file == "final.png":
                axes.set_xlabel(f"{own[place]['scores']['likeness']:.2f}", color=SLATE, size=9)
    figure.savefig(path, pil_kwargs={"quality": 85})
