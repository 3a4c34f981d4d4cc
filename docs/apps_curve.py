"""Trains on more and more of the described apps, prints how well that transfers, and draws the plot.

    python docs/apps_curve.py sets/sphinx runs/apps docs/apps_curve.svg

It needs matplotlib, and `tapwright` on the PATH. Run it again to go on after a stop.
"""

import argparse
import json
import random
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from program import measure, tapwright

APP_COUNTS = [10, 40]
# With all apps. Fewer apps get more episodes each, so that every run has about as many.
EPISODES_PER_TEMPLATE = 1
TEST_EPISODES = 720


def training_apps() -> list[str]:
    templates = json.loads(tapwright("tasks", "--split=described", "--json"))
    apps = sorted({template["name"].partition(".")[0] for template in templates})
    random.Random(0).shuffle(apps)
    return apps


def run(apps: list[str], episodes_per_template: int, recorded: Path, folder: Path) -> tuple[Any, Any]:
    settings = {"tasks.templates": json.dumps(apps), "tasks.episodes_per_template": episodes_per_template}
    changes = [f"--set={key}={value}" for key, value in settings.items()]
    tapwright("train", "sft", "--config=release", "--resume", "--out", folder, *changes)
    flags = ["--split=described-app", "--episodes", TEST_EPISODES]
    unseen = measure(folder / "unseen.json", "eval", "--policy", folder, *flags)
    return unseen, measure(folder / "recorded.json", "eval", "--policy", folder, "--data", recorded)


def draw(results: dict[int, tuple[Any, Any]], picture: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    panels = [("Success in unseen apps", "success_rate"), ("Right steps in recorded episodes", "step_accuracy")]
    for index, (axes, (title, rate)) in enumerate(zip(figure.subplots(1, 2), panels, strict=True)):
        rates = [100 * pair[index][rate] for pair in results.values()]
        low, high = ([100 * pair[index]["confidence_interval"][end] for pair in results.values()] for end in (0, 1))
        axes.plot(list(results), rates, marker="o")
        axes.fill_between(list(results), low, high, alpha=0.15, lw=0)
        axes.set(title=title, xscale="log", xlabel="training apps", ylabel="%, with its 95% interval", ylim=(0, 70))
        axes.set_xticks(list(results), labels=list(map(str, results)))
        axes.minorticks_off()
    figure.savefig(picture, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recorded", type=Path, help="an imported set of recorded episodes")
    parser.add_argument("out", type=Path, help="the folder for the runs")
    parser.add_argument("picture", type=Path, help="the SVG file to write")
    args = parser.parse_args()
    apps, results = training_apps(), {}
    for count in [*APP_COUNTS, len(apps)]:
        episodes_per_template = round(EPISODES_PER_TEMPLATE * len(apps) / count)
        results[count] = run(apps[:count], episodes_per_template, args.recorded, args.out / f"{count}-apps")
    print("| apps | success in unseen apps | right recorded steps |\n|---|---|---|")
    for count, (unseen, steps) in results.items():
        print(f"| {count} | {unseen['success_rate']:.1%} | {steps['step_accuracy']:.1%} |")
    draw(results, args.picture)


if __name__ == "__main__":
    main()
