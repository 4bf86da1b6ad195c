"""What the benchmarks share: running a command for its time and memory, and stating a result."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("INFERLAP_BUILD", ROOT / "build")).resolve()
INFERLAP = BUILD / "inferlap"


@dataclass(order=True)
class Cost:
    seconds: float
    peak_bytes: int


def cost_of(*command: object, stdin: object = None) -> Cost:
    """GNU time gives the peak, because a child of Python's would count Python's memory too."""
    timed = ["/usr/bin/time", "-f", "%M", *map(str, command)]
    start = time.perf_counter()
    result = subprocess.run(timed, stdin=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(result.stderr.decode())
    return Cost(seconds, int(result.stderr.split()[-1]) * 1024)


def median_cost(*command: object, runs: int = 5) -> Cost:
    return sorted(cost_of(*command) for _ in range(runs))[runs // 2]


def output_of(*command: object) -> str:
    return subprocess.run(
        [*map(str, command)], stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def stretch(source: Path, target: Path, megabytes: float) -> None:
    output_of(sys.executable, ROOT / "tests/tools/stretch_capture.py", source, target, megabytes)


def show(what: str, figure: str, target: str, met: bool) -> None:
    print(f"{what}: {figure} (target: {target}) {'met' if met else 'MISSED'}", flush=True)


def show_at_most(what: str, figure: float, target: float, unit: str = "") -> None:
    show(what, f"{figure:.2f}{unit}", f"at most {target}{unit}", figure <= target)
