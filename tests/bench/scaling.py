"""Measures how time and memory grow on awkward captures, each at one size and at four times it."""

import itertools
import random
import struct
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import INFERLAP, median_cost, show_at_most
from synthetic import Capture


def random_guids(scale: int) -> Capture:
    chance = random.Random(1)
    return Capture(iter(lambda: chance.getrandbits(63), None)).chain(40, 1000 * scale)


def labels(scale: int) -> Capture:
    capture = Capture().chain(3, 1)
    for i in range(250_000 * scale):
        capture.messages.append(struct.pack("<IQI", 0, 1 << 63 | i << 20, 12) + b"%011d\0" % i)
    return capture


def late_start(scale: int) -> Capture:
    """The bytes grow as the square of the layers: 500 of them, then 1,000."""
    capture = Capture()
    workloads = [next(capture.guids) for _ in range(int(500 * scale**0.5))]
    network = capture.entity("network")
    for _ in workloads:
        layer = capture.own(network, capture.entity("layer"))
        for workload in workloads:
            capture.own(layer, capture.entity("workload", workload))
    capture.infer(network, workloads)
    return capture


SHAPES: dict[str, Callable[[int], Capture]] = {
    "sparse GUIDs": lambda scale: Capture(itertools.count(0, 1 << 32)).chain(40, 1000 * scale),
    "random GUIDs": random_guids,
    "a million labels": labels,
    "a chain of 200,000 layers": lambda scale: Capture().chain(50_000 * scale, 2),
    "a late start of 1,000 layers": late_start,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "capture.bin"
        for name, make in SHAPES.items():
            costs = []
            for scale in (1, 4):
                make(scale).write(path)
                costs.append(median_cost(INFERLAP, "summary", path, runs=3))
            small, large = costs
            megabytes = path.stat().st_size / 1e6
            peak = large.peak_bytes / 1e6
            print(f"{name}: {megabytes:.0f} MB in {large.seconds:.2f} s and {peak:.0f} MB")
            # Linear growth is 4 and quadratic 16. Caches and sorting add a little.
            show_at_most("  time / that of a quarter", large.seconds / small.seconds, 6)
            show_at_most("  memory / that of a quarter", large.peak_bytes / small.peak_bytes, 6)
