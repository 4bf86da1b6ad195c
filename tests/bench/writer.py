"""Measures what recording an execution costs, and one inference of the bundled mobilenet."""

import json
import tempfile
from pathlib import Path

from measure import BUILD, output_of, show_at_most


def measure_writer() -> None:
    flags = ["--benchmark_format=json", "--benchmark_repetitions=9"]
    rows = json.loads(output_of(BUILD / "tests/writer_bench", *flags))["benchmarks"]
    medians = {r["name"].split("/")[0]: r for r in rows if r.get("aggregate_name") == "median"}
    cost, clock = medians["Discarded"]["real_time"], medians["TwoClockReads"]["real_time"]
    show_at_most("recording one execution", cost, 150, " ns")
    print(f"  that is {cost / clock:.2f} times its two clock reads, of {clock:.1f} ns")
    print(f"  without time lost to other programs: {medians['Discarded']['cpu_time']:.1f} ns")
    to_file = medians["ToFile"]
    print(
        f"  back to back into a file: {to_file['cpu_time']:.1f} ns of the recording thread,"
        f" {to_file['real_time']:.1f} ns with its waits for the file"
    )


def measure_mobilenet() -> None:
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder) / "mobilenet.bin"
        for layout, kind in [("nhwc", "float32"), ("nchw", "uint8")]:
            options = ["-q", "--runs", "50", "--layout", layout, "--type", kind]
            output_of(BUILD / "inferlap", "run", "mobilenet", "-o", capture, *options)
            summary = json.loads(output_of(BUILD / "inferlap", "summary", capture, "--format=json"))
            median = summary["networks"][0]["inferences"]["median_ns"]
            show_at_most(f"one inference of mobilenet, {kind} {layout}", median / 1e6, 50, " ms")


if __name__ == "__main__":
    output_of("cmake", "--build", BUILD, "--target", "writer_bench", "inferlap")
    measure_writer()
    measure_mobilenet()
