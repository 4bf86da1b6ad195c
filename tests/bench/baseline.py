"""Compares `summary` with another build of the program, which INFERLAP_BASELINE names.

The two take turns, and each ratio is of two neighbouring runs, so both meet the same machine.
"""

import os
import statistics
import tempfile
from pathlib import Path

from capture import recorded_on_two_threads, stretched
from measure import INFERLAP, cost_of
from report import write_report

ROUNDS = 15
INPUTS = {
    "a 1 GB capture of 41 layers": lambda folder: stretched(folder, "mobile", 1000),
    "the same on two threads": recorded_on_two_threads,
    "a 1 GB capture of 3 layers": lambda folder: stretched(folder, "simple", 1000),
    "a report of 100 layers": lambda folder: write_report(folder / "long.log", 100, 9_800, 2),
    "a report of 100,000 layers": lambda folder: write_report(folder / "wide.log", 100_000, 3, 2),
}


def compare(title: str, baseline: str, profile: Path) -> None:
    ours, theirs = [], []
    turns = [(INFERLAP, ours), (baseline, theirs)]
    for _ in range(ROUNDS):
        for program, costs in turns:
            costs.append(cost_of(program, "summary", profile))
        turns.reverse()
    ratios = [a.seconds / b.seconds for a, b in zip(ours, theirs, strict=True)]
    lower, median, upper = statistics.quantiles(ratios)
    memory = max(cost.peak_bytes for cost in ours) / max(cost.peak_bytes for cost in theirs)
    print(
        f"{title}: {median:.2f} times the baseline's time (half of the rounds gave {lower:.2f} to "
        f"{upper:.2f}), and {memory:.2f} times its peak memory",
        flush=True,
    )


def main() -> None:
    baseline = os.environ.get("INFERLAP_BASELINE")
    if not baseline:
        print("To compare with another build, set INFERLAP_BASELINE to the path of its program.")
        return
    for title, make in INPUTS.items():
        with tempfile.TemporaryDirectory() as folder:
            compare(title, baseline, make(Path(folder)))


if __name__ == "__main__":
    main()
