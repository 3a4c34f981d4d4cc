"""Prints the table of what each stage of a run achieves.

    python docs/stages.py runs/release runs/stages --recorded sets/sphinx sets/sphinx-steps sets/refexp

It needs `tapwright` on the PATH. Run it again to go on after a stop.
"""

import argparse
from pathlib import Path
from typing import Any

from program import measure

STAGES = ["sft", "reason", "rl"]
EPISODES = {"instance": 1050, "template": 528, "app": 504, "described-app": 720}
PIXEL_EPISODES = 504
EVERYDAY = Path(__file__).parent.parent / "tests/data/everyday.jsonl"


def rows_of(policy: Path, out: Path, recorded: list[Path]) -> dict[str, str]:
    def result(name: str, *arguments: object) -> Any:
        return measure(out / f"{name}.json", *arguments, "--policy", policy)

    def shares(results: list[Any], count: str) -> str:
        return "; ".join(f"{100 * it[count] / it['episodes']:.1f}" for it in results)

    def percents(results: list[Any], rate: str = "success_rate") -> str:
        return "; ".join(f"{100 * it[rate]:.1f}" for it in results)

    rows = {}
    for folder in recorded:
        steps = result(folder.name, "eval", "--data", folder)
        accuracies = [percents([steps], rate) for rate in ("step_accuracy", "episode_accuracy")]
        rows[f"{folder.name}: steps; episodes; calibration error"] = "; ".join(
            [*accuracies, f"{steps['calibration_error']:.3f}"]
        )
    played = {}
    for split, episodes in EPISODES.items():
        flags = ["eval", "--split", split, "--episodes", episodes]
        played[split] = [result(f"{split}-{code}", *flags, "--language", code) for code in ("en", "zh")]
        rows[f"`{split}`"] = percents(played[split])
    unseen = played["described-app"]
    rows["`described-app`: mean steps"] = "; ".join(f"{it['mean_steps']:.1f}" for it in unseen)
    for count in ("false_finishes", "damage", "gave_up", "rightly_gave_up"):
        rows[f"`described-app`: {count.replace('_', ' ')}"] = shares(unseen, count)
    pixels = ["eval", "--split=instance", "--needs-pixels", "--episodes", PIXEL_EPISODES]
    rows["tasks that need pixels"] = percents([result("pixels", *pixels)])
    everyday = list(result("everyday", "bench", "wordings", EVERYDAY)["groups"].values())
    rows["everyday wordings"] = percents(everyday)
    for count in ("false_finishes", "damage"):
        rows[f"everyday wordings: {count.replace('_', ' ')}"] = shares(everyday, count)
    return rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("run", type=Path, help="the folder of a training run")
    parser.add_argument("out", type=Path, help="the folder for the evaluations")
    parser.add_argument("--recorded", nargs="+", type=Path, default=[], help="imported sets of recorded episodes")
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES, help="by default all")
    args = parser.parse_args()
    columns = [rows_of(args.run / stage, args.out / stage, args.recorded) for stage in args.stages]
    print(f"| % (English; Chinese) | {' | '.join(args.stages)} |\n|---|{'---|' * len(columns)}")
    for row in columns[0]:
        print(f"| {row} | {' | '.join(column[row] for column in columns)} |")


if __name__ == "__main__":
    main()
