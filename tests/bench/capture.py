"""Measures reading and exporting 1 GB captures against md5sum, and 10 GB through a pipe."""

import json
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, Cost, cost_of, median_cost, output_of, show_at_most, stretch

CAPTURES = ROOT / "fixtures/captures"
# The page cache may drop part of a 10 GB file, and then the disk would be measured.
MEMORY_FOLDER = Path("/dev/shm")


def stretched(folder: Path, name: str, megabytes: int) -> Path:
    path = folder / f"{name}-{megabytes}.bin"
    stretch(CAPTURES / f"{name}.bin", path, megabytes)
    return path


def recorded_on_two_threads(folder: Path) -> Path:
    layers = [{"name": "input", "operator": "Input", "shape": [1, 2, 2, 1]}]
    mean = {"operator": "Mean", "axes": [1, 2], "keep_dims": True}
    layers += [{"name": f"mean{i}", **mean} for i in range(39)]
    layers += [{"name": "output", "operator": "Output"}]
    network, path = folder / "network.json", folder / "threads.bin"
    network.write_text(json.dumps({"schema": "inferlap.network/1", "layers": layers}))
    output_of(INFERLAP, "run", network, "-o", path, "--threads", 2, "--runs", 44_500, "--quiet")
    return path


def measure_summary(title: str, capture: Path) -> float:
    """Takes turns with md5sum, so that both meet the same machine. Returns md5sum's time."""
    subprocess.run(["sync", capture], check=True)
    rounds = [(cost_of("md5sum", capture), cost_of(INFERLAP, "summary", capture)) for _ in range(5)]
    md5 = statistics.median(checksum.seconds for checksum, _ in rounds)
    summary = sorted(cost for _, cost in rounds)[2]
    again = median_cost(INFERLAP, "summary", capture)
    gigabytes = capture.stat().st_size / 1e9
    print(
        f"{title}: summary takes {summary.seconds / gigabytes:.2f} s a gigabyte, "
        f"and md5sum {md5 / gigabytes:.2f} s"
    )
    show_at_most("  summary, time / md5sum's", summary.seconds / md5, 0.5)
    show_at_most("  the same, straight after another summary", again.seconds / md5, 0.5)
    show_at_most(
        "  summary, peak memory / file size", summary.peak_bytes / capture.stat().st_size, 0.35
    )
    return md5


def measure_exports(capture: Path, md5: float) -> None:
    output = capture.with_name("exported")
    for kind in ("chrome", "perfetto", "csv", "tree"):
        runs = []
        for _ in range(3):
            runs.append(cost_of(INFERLAP, "export", capture, "-o", output, "--format", kind))
            megabytes = output.stat().st_size / 1e6
            output.unlink()
        seconds = sorted(runs)[1].seconds
        show_at_most(
            f"  {kind} ({megabytes:.0f} MB) in {seconds:.2f} s, / md5sum's", seconds / md5, 1.5
        )


def piped(capture: Path) -> Cost:
    with subprocess.Popen(["cat", capture], stdout=subprocess.PIPE) as cat:
        return cost_of(INFERLAP, "summary", "-", stdin=cat.stdout)


def measure_pipe(folder: Path) -> None:
    small, large = (stretched(folder, "mobile", megabytes) for megabytes in (1000, 10_000))
    rounds = [(piped(small), piped(large)) for _ in range(5)]
    one, ten = (sorted(costs)[2] for costs in zip(*rounds, strict=True))
    print(f"through a pipe: 1 GB takes {one.seconds:.2f} s")
    show_at_most("  10 GB, time / that of 1 GB", ten.seconds / one.seconds, 12)
    show_at_most("  1 GB, peak memory / size", one.peak_bytes / small.stat().st_size, 0.35)
    show_at_most("  10 GB, peak memory / size", ten.peak_bytes / large.stat().st_size, 0.35)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        gigabyte = stretched(Path(scratch), "mobile", 1000)
        measure_exports(gigabyte, measure_summary("41 layers", gigabyte))
        measure_summary("41 layers on two threads", recorded_on_two_threads(Path(scratch)))
        measure_summary("3 layers", stretched(Path(scratch), "simple", 1000))
    if MEMORY_FOLDER.is_dir() and shutil.disk_usage(MEMORY_FOLDER).free > 15e9:
        with tempfile.TemporaryDirectory(dir=MEMORY_FOLDER) as scratch:
            measure_pipe(Path(scratch))
    else:
        print(f"10 GB through a pipe: not measured, because {MEMORY_FOLDER} has under 15 GB free")
