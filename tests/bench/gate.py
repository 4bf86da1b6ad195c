"""The regression gate's error rates on real runs of one build, and how its matching scales.

usage: gate.py [RUN...]    Without runs, it uses fixtures/noise and checks the targets for those.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, show, show_at_most

sys.path.append(str(ROOT / "tests/tools"))
import gate_scenarios

DRAWS = 200


def error_rates(runs):
    paths = runs or sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))
    print(f"{DRAWS} draws a figure from {len(paths)} runs", flush=True)
    for name, should_fail, failed, _ in gate_scenarios.rates(INFERLAP, DRAWS, paths):
        least = 95 if name == "one layer +20%" else 90
        if runs:
            print(f"{name}: {failed:.1f}% failed", flush=True)
        elif should_fail:
            show(name, f"{failed:.1f}% failed", f"at least {least}%", failed >= least)
        else:
            show(name, f"{failed:.1f}% failed", "at most 2%", failed <= 2)


def childrens_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_to_match(networks, folder):
    """No network of one side has a layer in common with any of the other."""
    sides = [folder / "base.bin", folder / "new.bin"]
    for side in sides:
        with side.open("wb") as out:
            for network in range(networks):
                layers = [(f"{side.stem}/{network}/{i}", 0, 1000) for i in range(12)]
                gate_scenarios.write(folder / "one.bin", [layers] * 4)
                out.write((folder / "one.bin").read_bytes())
    start = childrens_seconds()
    result = subprocess.run([INFERLAP, "diff", *sides], capture_output=True, check=False)
    assert result.returncode == 3, result.stderr
    return childrens_seconds() - start


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        few, many = (seconds_to_match(count, Path(scratch)) for count in (250, 1000))
    show_at_most("CPU time for 1,000 unmatched networks over that for 250", many / few, 6)
    error_rates(sys.argv[1:])
