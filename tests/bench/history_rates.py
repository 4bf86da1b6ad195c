"""How often `history show` is right, on known changes put into real runs of one build.

usage: history_rates.py [RUN...]    Without runs, it uses fixtures/noise.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, output_of, show

sys.path.append(str(ROOT / "tests/tools"))
from history_series import SeriesMaker

DRAWS = 100


def scenarios(maker):
    """Rows of (name, how to pick runs, builds, runs, factor, the changes that are right)."""
    large = maker.ranked[1]

    def same(build, layer):
        return 1

    def step(size, machine=1):
        return lambda build, layer: (size if layer == large else 1) * machine if build >= 6 else 1

    def creep(first):
        return lambda build, layer: 1.02 ** max(build - first, 0) if layer == large else 1

    return [
        *((f"same build, {n} a build", maker.draw, 10, n, same, {}) for n in (1, 2, 3, 5)),
        *((f"same build in order, {n}", maker.in_order, 10, n, same, {}) for n in (1, 2, 3, 5)),
        ("another machine, twice as fast", maker.draw, 10, 3, step(1, 0.5), {}),
        *(
            (f"one layer +{size}%", maker.draw, 10, 5, step(1 + size / 100), {large: "6"})
            for size in (10, 20, 50)
        ),
        ("one layer +50%, 1 a build", maker.draw, 10, 1, step(1.5), {large: "6"}),
        ("+50% on another machine", maker.draw, 10, 5, step(1.5, 0.5), {large: "6"}),
        ("creep of 2%", maker.draw, 15, 5, creep(0), {large: None}),
        ("creep of 2% after 10 builds", maker.draw, 25, 5, creep(10), {large: None}),
    ]


def is_right(changes, expected):
    """It names the expected layers, each at its build if that is given, and nothing else."""
    if not expected:
        return not changes
    of_layers = [change for change in changes if change["layer"] is not None]
    return {change["layer"] for change in of_layers} == set(expected) and all(
        expected[change["layer"]] in (None, change["build"]) for change in of_layers
    )


def rates(paths):
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder) / "store.db"
        maker = SeriesMaker(INFERLAP, store, paths)
        maker.db.execute("PRAGMA synchronous = OFF")
        for name, pick, builds, runs, factor, expected in scenarios(maker):
            generator, right = random.Random(1), 0
            for draw in range(DRAWS):
                series = f"{name} {draw}"
                maker.make(series, pick(generator, builds, runs), factor)
                command = ["history", "show", store, "--series", series, "--format", "json"]
                right += is_right(json.loads(output_of(INFERLAP, *command))["changes"], expected)
            print(f"{name:<34}{100 * right / DRAWS:6.1f}% right", flush=True)
            yield name, 100 * right / DRAWS


if __name__ == "__main__":
    runs = sys.argv[1:] or sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))
    print(f"{DRAWS} series a figure from {len(runs)} runs", flush=True)
    right = dict(rates(runs))
    false = 100 - min(rate for name, rate in right.items() if name.startswith("same build"))
    show("series of one build with a false change", f"{false:.1f}%", "at most 2%", false <= 2)
    found = right["creep of 2%"]
    show("creep of 2% found in 15 builds", f"{found:.1f}%", "at least 95%", found >= 95)
