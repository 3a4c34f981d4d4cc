"""Runs the paper's ablation from one checkpoint, prints its table and draws its plot.

    python docs/ablation.py runs/release/reason runs/ablation docs/ablation.svg

It needs Python 3.11, matplotlib, and `tapwright` on the PATH. Each run takes one core. Run it again to go on after a stop.
"""

import argparse
import json
import os
import statistics
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from matplotlib.figure import Figure
from program import measure, tapwright

# The parts that each variant switches off.
VARIANTS = {
    "AdaGRPO": [],
    "no SPA": ["spa"],
    "no AdaPR": ["adapr"],
    "no FCF": ["fcf"],
    "plain GRPO": ["spa", "adapr", "fcf"],
}
EPISODES_PER_LANGUAGE = 360


def evaluate(policy: Path, records: Path) -> dict[str, float]:
    """The means over both languages, on the test seeds of the apps that the runs train on."""
    apps = tomllib.loads(tapwright("train", "--config=ablation", "--print-config"))["tasks"]["templates"]
    flags = ["eval", "--episodes", EPISODES_PER_LANGUAGE, "--policy", policy, "--template", *apps]
    results = [measure(records / f"test-{it}.json", *flags, "--language", it, one_core=True) for it in ("en", "zh")]
    return {key: statistics.mean(it[key] for it in results) for key in ("success_rate", "mean_steps")}


def folder_of(out: Path, variant: str, seed: int) -> Path:
    return out / f"{variant.lower().replace(' ', '-')}-{seed}"


def run(start: Path, out: Path, variant: str, seed: int) -> dict[str, float]:
    folder = folder_of(out, variant, seed)
    changes = [f"--set=seed={seed}", *(f"--set=rl.{part}.enabled=false" for part in VARIANTS[variant])]
    flags = ["--config=ablation", "--resume", "--policy", start, "--out", folder]
    tapwright("train", "rl", *flags, *changes, one_core=True)
    return evaluate(folder, folder)


def validations(folder: Path) -> dict[int, float]:
    records = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
    return {it["iteration"]: 100 * it["success"] for it in records if it["event"] == "validation"}


def draw(out: Path, seeds: list[int], tests: dict[str, list[float]], before: float, picture: Path) -> None:
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    curves, ends = figure.subplots(1, 2, width_ratios=[3, 2])
    for row, (variant, successes) in enumerate(tests.items()):
        runs = [validations(folder_of(out, variant, seed)) for seed in seeds]
        across = [iteration for iteration in runs[0] if all(iteration in it for it in runs)]
        values, colour = [[it[iteration] for it in runs] for iteration in across], f"C{row}"
        curves.plot(across, list(map(statistics.mean, values)), color=colour, label=variant)
        curves.fill_between(across, list(map(min, values)), list(map(max, values)), color=colour, alpha=0.12, lw=0)
        ends.scatter(successes, [variant] * len(successes), color=colour, s=22)
        ends.scatter(statistics.mean(successes), variant, color=colour, marker="|", s=320)
    curves.set(title="Validation seeds: mean and range of the runs", xlabel="iteration", ylabel="success, %")
    curves.legend(frameon=False)
    ends.axvline(before, color="grey", linestyle="--", label="no RL")
    ends.set(title="Test seeds: each run, and the mean", xlabel="success, %", ylim=(len(tests) - 0.5, -0.5))
    ends.legend(frameon=False)
    figure.savefig(picture, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("start", type=Path, help="the checkpoint after reasoning SFT")
    parser.add_argument("out", type=Path, help="the folder for the runs")
    parser.add_argument("picture", type=Path, help="the SVG file to write")
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=list(VARIANTS), help="by default all")
    parser.add_argument("--seeds", nargs="+", type=int, default=[1, 2, 3], help="by default 1 2 3")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [(variant, seed) for seed in args.seeds for variant in args.variants]
        jobs = {it: pool.submit(run, args.start, args.out, *it) for it in runs}
        start = pool.submit(evaluate, args.start, args.out / "start").result()
    before, tests = 100 * start["success_rate"], {}
    print("| variant | success | lowest | highest | mean steps |\n|---|---|---|---|---|")
    for variant in args.variants:
        results = [jobs[variant, seed].result() for seed in args.seeds]
        tests[variant] = rates = [100 * it["success_rate"] for it in results]
        steps = statistics.mean(it["mean_steps"] for it in results)
        print(f"| {variant} | {statistics.mean(rates):.1f}% | {min(rates):.1f}% | {max(rates):.1f}% | {steps:.1f} |")
    print(f"| no RL | {before:.1f}% | | | {start['mean_steps']:.1f} |")
    draw(args.out, args.seeds, tests, before, args.picture)


if __name__ == "__main__":
    main()
