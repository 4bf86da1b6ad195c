"""Measures reading and exporting a 1 GB capture against md5sum, and 10 GB through a pipe."""

import subprocess
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, Cost, cost_of, median_cost, report, stretch

MOBILE = ROOT / "fixtures/captures/mobile.bin"


def stretched(folder: Path, megabytes: int) -> Path:
    path = folder / f"{megabytes}.bin"
    stretch(MOBILE, path, megabytes)
    subprocess.run(["sync", path], check=True)
    return path


def measure_file(capture: Path) -> None:
    md5 = median_cost("md5sum", capture, runs=3).seconds
    print(f"md5sum: {md5:.2f} s")
    summary = median_cost(INFERLAP, "summary", capture)
    report("summary, time / md5sum's", summary.seconds / md5, 0.5)
    report("summary, peak memory / file size", summary.peak_bytes / capture.stat().st_size, 0.35)
    output = capture.with_name("exported")
    for kind in ("chrome", "perfetto", "csv", "tree"):
        runs = []
        for _ in range(3):
            runs.append(cost_of(INFERLAP, "export", capture, "-o", output, "--format", kind))
            megabytes = output.stat().st_size / 1e6
            output.unlink()
        report(f"{kind} ({megabytes:.0f} MB), time / md5sum's", sorted(runs)[1].seconds / md5, 1.5)


def piped(capture: Path) -> Cost:
    with subprocess.Popen(["cat", capture], stdout=subprocess.PIPE) as cat:
        return cost_of(INFERLAP, "summary", "-", stdin=cat.stdout)


def measure_pipe(small: Path, large: Path) -> None:
    one, ten = (sorted(piped(path) for _ in range(3))[1] for path in (small, large))
    report(f"10 GB / 1 GB ({one.seconds:.2f} s) through a pipe", ten.seconds / one.seconds, 12)
    report("10 GB, peak memory / size", ten.peak_bytes / large.stat().st_size, 0.35)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        gigabyte = stretched(Path(scratch), 1000)
        measure_file(gigabyte)
        if "--ten" in sys.argv:
            measure_pipe(gigabyte, stretched(Path(scratch), 10_000))
        else:
            print(
                "Run this script with --ten for 10 GB, which needs that much disk and page cache."
            )
