"""The size of a store of 1,000 builds of five runs of 200 layers, and the time to use it."""

import json
import random
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, cost_of, median_cost, output_of, show, show_at_most

sys.path.append(str(ROOT / "tests/tools"))
from gate_scenarios import load, write
from history_series import SeriesMaker

BUILDS, RUNS, LAYERS = 1000, 5, 200


def widen(source, target):
    """Writes a real run with its layers repeated, each copy timed as in another inference."""
    run = load(source)
    copies = range(LAYERS // len(run[0]) + 1)
    rows = [
        [(f"{c}/{name}", gap, time) for c in copies for name, gap, time in run[(n + c) % len(run)]]
        for n in range(len(run))
    ]
    write(target, [inference[:LAYERS] for inference in rows])
    return target


def main(folder):
    sources = sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))
    runs = [widen(source, folder / f"{i}.bin") for i, source in enumerate(sources)]
    store = folder / "store.db"
    maker = SeriesMaker(INFERLAP, store, runs)
    steps = {layer: 40 * (i + 1) for i, layer in enumerate(maker.ranked[:20])}
    maker.make(
        "default",
        maker.draw(random.Random(1), BUILDS, RUNS),
        lambda build, layer: 1.3 if build >= steps.get(layer, BUILDS) else 1,
    )
    show_at_most("the store", store.stat().st_size / 1e6, 100, " MB")

    command = [INFERLAP, "history", "show", store, "--format"]
    changes = json.loads(output_of(*command, "json"))["changes"]
    found = {(change["layer"], int(change["build"])) for change in changes if change["layer"]}
    wrong = len(found ^ set(steps.items()))
    show(f"of {len(steps)} steps, those missed or false", str(wrong), "0", wrong == 0)

    # The yardstick reads the same rows, and does nothing with them.
    query = "SELECT sum(usual_ns), sum(median_ns), count(DISTINCT position) FROM layer_history"
    reading = median_cost("sqlite3", store, query).seconds
    for name in ("table", "json", "csv", "markdown", "html"):
        cost = median_cost(*command, name)
        what = f"show as {name}, in {cost.peak_bytes / 1e6:.0f} MB"
        show_at_most(
            f"{what} and {cost.seconds / reading:.1f} of sqlite3's time", cost.seconds, 2, " s"
        )
    gate = [INFERLAP, "diff", "--history", store, "--threshold", "100%", "--new", *runs[:RUNS]]
    print(f"diff --history: {median_cost(*gate).seconds:.2f} s")
    add = cost_of(INFERLAP, "history", "add", store, "--build", "next", *runs[:RUNS])
    print(f"add one build: {add.seconds:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
