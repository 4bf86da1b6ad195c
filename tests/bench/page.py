"""The page's size and speed with a million executions, and its thinning with two million.

Needs Node and Chromium, and `npm ci` in tests/browser/.
"""

import json
import statistics
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, output_of, show, stretch

# A name, the capture to stretch, its megabytes for each million executions, and the millions.
CASES = [
    ("41 layers", "mobile", 275, 1),
    ("3 layers", "simple", 446, 1),
    ("41 layers", "mobile", 275, 2),
]


def measure(title: str, source: Path, megabytes: float, folder: Path) -> None:
    capture, page = folder / "capture.bin", folder / "page.html"
    stretch(source, capture, megabytes)
    summary = json.loads(output_of(INFERLAP, "summary", capture, "--format", "json"))
    layers = summary["networks"][0]["layers"]
    executions = sum(layer["count"] + 1 for layer in layers)
    output_of(INFERLAP, "export", capture, "-o", page)
    figures = json.loads(output_of("node", ROOT / "tests/browser/measure.js", page))

    print(f"page: {title}, {executions:,} executions")
    size = page.stat().st_size / 1e6
    show("size", f"{size:.1f} MB", "15 MB", size <= 15)
    view, opening = max(figures["openMs"].items(), key=lambda item: item[1])
    show("slowest view to open", f"{opening / 1000:.2f} s ({view})", "3 s", opening <= 3000)
    median, worst = statistics.median(figures["redrawMs"]), max(figures["redrawMs"])
    show("redraw: median, worst", f"{median:.1f} ms, {worst:.1f} ms", "33 ms", worst <= 33)
    counted = figures["executionsOfALayer"]
    show("executions of one layer", counted, "all", counted == f"{layers[0]['count']:,}")
    thinned, wanted = figures["saysThinned"], executions > 1_100_000
    show("says that it is thinned", str(thinned), str(wanted), thinned == wanted)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for title, name, megabytes, millions in CASES:
            source = ROOT / f"fixtures/captures/{name}.bin"
            measure(title, source, megabytes * millions, Path(folder))


if __name__ == "__main__":
    main()
