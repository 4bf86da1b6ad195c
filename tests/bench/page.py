"""The page's size and speed with a million executions, and its thinning with two million.

Needs Node and Chromium, and `npm ci` in tests/browser/.
"""

import itertools
import json
import random
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import INFERLAP, ROOT, output_of, show, stretch
from synthetic import Capture


def stretched(name: str, megabytes: float) -> Callable[[Path], None]:
    return lambda path: stretch(ROOT / f"fixtures/captures/{name}.bin", path, megabytes)


def chain(layers: int, longest_step_ns: int) -> Callable[[Path], None]:
    """A million executions whose times are random, which makes the largest page."""
    chance = random.Random(1)
    clock = itertools.accumulate(iter(lambda: chance.randint(1, longest_step_ns), None))
    return lambda path: Capture(clock=clock).chain(layers, -(-1_000_000 // layers)).write(path)


CASES = {
    "41 layers": stretched("mobile", 275),
    "3 layers": stretched("simple", 446),
    "500 layers of up to 1 ms": chain(500, 1_000_000),
    "3 layers of up to 100 ms": chain(3, 100_000_000),
    "41 layers, thinned": stretched("mobile", 550),
}


def measure(title: str, capture: Path) -> None:
    page = capture.with_suffix(".html")
    summary = json.loads(output_of(INFERLAP, "summary", capture, "--format", "json"))
    layers = summary["networks"][0]["layers"]
    executions = sum(layer["count"] + 1 for layer in layers)
    output_of(INFERLAP, "export", capture, "-o", page)
    capture.unlink()  # Or the kernel would write it out while frames are timed.
    figures = json.loads(output_of("node", ROOT / "tests/browser/measure.js", page))

    print(f"page: {title}, {executions:,} executions")
    size = page.stat().st_size / 1e6
    show("size", f"{size:.1f} MB", "15 MB", size <= 15)
    view, opening = max(figures["openMs"].items(), key=lambda item: item[1])
    show("slowest view to open", f"{opening / 1000:.2f} s ({view})", "3 s", opening <= 3000)
    by_zoom = [statistics.median(times) for times in zip(*figures["redrawMs"], strict=True)]
    median, worst = statistics.median(by_zoom), max(by_zoom)
    show("redraw: median, worst zoom", f"{median:.1f} ms, {worst:.1f} ms", "33 ms", worst <= 33)
    frames = [time for times in figures["redrawMs"] for time in times]
    late = sum(time > 33 for time in frames)
    print(f"slowest single frame: {max(frames):.1f} ms; {late} of {len(frames)} are above 33 ms")
    counted = figures["executionsOfALayer"]
    show("executions of one layer", counted, "all", counted == f"{layers[0]['count']:,}")
    thinned, wanted = figures["saysThinned"], executions > 1_100_000
    show("says that it is thinned", str(thinned), str(wanted), thinned == wanted)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        capture = Path(folder) / "capture.bin"
        for title, write in CASES.items():
            write(capture)
            measure(title, capture)


if __name__ == "__main__":
    main()
