"""How fast a large profiler report is read, and how much memory a cumulative log takes."""

import json
import random
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, cost_of, output_of, show

sys.path.insert(0, str(ROOT / "tests/tools"))
from report_writer import Workload, report  # noqa: E402

ROUNDS = 5


def network(layers, inferences, kernels):
    times = random.Random(1)
    return [
        [
            Workload(
                "NeonConvolution2dWorkload_Execute",
                times.randrange(200_000, 300_000),
                [(f"kernel{k}", times.randrange(50_000, 90_000)) for k in range(kernels)],
            )
            for _ in range(layers)
        ]
        for _ in range(inferences)
    ]


def write_report(path, layers, inferences, kernels):
    path.write_text(report(network(layers, inferences, kernels)))
    return path


def inferences_and_peak(path):
    command = [INFERLAP, "summary", path, "--format", "json", "--warmup", "0"]
    (only,) = json.loads(output_of(*command))["networks"]
    return only["inferences"]["count"], cost_of(*command).peak_bytes / 1e6


def speed(path, layers, inferences, kernels):
    write_report(path, layers, inferences, kernels)
    assert inferences_and_peak(path)[0] == inferences
    rounds = [
        (cost_of(INFERLAP, "summary", path).seconds, cost_of("md5sum", path).seconds)
        for _ in range(ROUNDS)
    ]
    ours, md5 = map(min, zip(*rounds, strict=True))
    show(
        f"summary of a {path.stat().st_size / 1e6:.0f} MB report, {layers} layers with {kernels} "
        f"kernels each, {inferences} inferences",
        f"{ours:.2f} s, {ours / md5:.2f} times md5sum",
        "3",
        ours <= 3 * md5,
    )


def memory(path, reports=20, step=75):
    run = network(100, reports * step, 0)
    path.write_text(report(run))
    _, alone = inferences_and_peak(path)
    with path.open("w") as log:
        for count in range(step, len(run) + 1, step):
            log.write(report(run[:count]))
    count, peak = inferences_and_peak(path)
    assert count == len(run)
    show(
        f"peak memory for a {path.stat().st_size / 1e6:.0f} MB log of {reports} cumulative reports",
        f"{peak:.0f} MB, {peak / alone:.2f} times that for the last report alone",
        "1.5",
        peak <= 1.5 * alone,
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "report.log"
        speed(path, 100, 14_600, 0)
        speed(path, 100, 9_800, 2)
        speed(path, 100_000, 3, 2)
        memory(path)


if __name__ == "__main__":
    main()
