"""How fast a table is found in a large log, and that the time grows no faster than the input."""

import json
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, median_cost, output_of, show, show_at_most

LOGS = {
    "LiteRT": ("litert/2.14-resnet8-cpu.log", 16),
    "TensorRT": ("tensorrt/8.6.log", 4),
    "OpenVINO": ("openvino/cpp-console.txt", 22),
}
# As a verbose build log has them.
OTHER_LINES = "".join(
    f"[03/01/2026-10:00:{i % 60:02}] [V] [TRT] Tactic: 0x{i * 0x9E3779B97F4A7C15 % 2**64:016x} "
    f"Time: 0.{i:06}\n[03/01/2026-10:00:{i % 60:02}] [V] [TRT] Layer {i} has {i % 7} inputs\n"
    for i in range(10_000)
)


def layers_in(path: Path) -> int:
    (only,) = json.loads(output_of(INFERLAP, "summary", path, "--format", "json"))["networks"]
    return len(only["layers"])


def surround(path: Path, table: str, megabytes: int) -> None:
    half = OTHER_LINES * (megabytes * 500_000 // len(OTHER_LINES))
    path.write_text(half + table + half)


def log_around_table(path: Path, runtime: str) -> None:
    name, layers = LOGS[runtime]
    table = (ROOT / "fixtures" / name).read_text()
    surround(path, table, 25)
    small = median_cost(INFERLAP, "summary", path).seconds / path.stat().st_size
    surround(path, table, 100)
    if layers_in(path) != layers:
        sys.exit(f"{runtime}'s table was misread")
    ours, md5 = median_cost(INFERLAP, "summary", path), median_cost("md5sum", path)
    show(
        f"summary of {runtime}'s table in {path.stat().st_size / 1e6:.0f} MB of log",
        f"{ours.seconds:.2f} s, {ours.seconds / md5.seconds:.2f} times md5sum, "
        f"{ours.peak_bytes / 1e6:.0f} MB of memory",
        "3",
        ours.seconds <= 3 * md5.seconds,
    )
    show_at_most("  time per byte, against 25 MB", ours.seconds / path.stat().st_size / small, 1.3)


def long_table(path: Path) -> None:
    seconds = []
    for count in (25_000, 100_000):
        rows = "".join(f"layer{i};EXECUTED;Convolution;jit_f32;0.001;0\n" for i in range(count))
        header = "layerName;execStatus;layerType;execType;realTime (ms);cpuTime (ms)\n"
        path.write_text(f"{header}{rows}Total;;;;{count / 1000};0\n")
        seconds.append(median_cost(INFERLAP, "summary", path).seconds)
    show_at_most(f"100,000 rows ({seconds[1]:.2f} s), against 25,000", seconds[1] / seconds[0], 6)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.log"
        for runtime in LOGS:
            log_around_table(path, runtime)
        long_table(path)


if __name__ == "__main__":
    main()
