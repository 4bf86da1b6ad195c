"""How fast large ONNX Runtime profiles and PyTorch traces are summarised, and in what memory."""

import json
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, Cost, cost_of, output_of, show_at_most

ROUNDS = 5


def stretched(tool: str, source: str, path: Path, megabytes: int) -> tuple[Cost, Cost]:
    """The median costs of `summary` and `md5sum`, which take turns."""

    def inferences(profile: Path) -> int:
        document = output_of(INFERLAP, "summary", profile, "--format", "json", "--warmup", 0)
        return json.loads(document)["networks"][0]["inferences"]["count"]

    original = ROOT / f"fixtures/{source}.json.gz"
    stretch = ROOT / f"tests/tools/stretch_{tool}.py"
    repeats = int(output_of(sys.executable, stretch, original, path, megabytes))
    assert inferences(path) == repeats * inferences(original)
    rounds = [(cost_of(INFERLAP, "summary", path), cost_of("md5sum", path)) for _ in range(ROUNDS)]
    ours, md5 = (sorted(costs)[ROUNDS // 2] for costs in zip(*rounds, strict=True))
    return ours, md5


def measure(tool: str, source: str, path: Path, megabytes: int, time: float, memory: float) -> None:
    quarter, _ = stretched(tool, source, path, megabytes // 4)
    ours, md5 = stretched(tool, source, path, megabytes)
    what = f"{source} at {megabytes} MB"
    show_at_most(f"{what}, {ours.seconds:.2f} s", ours.seconds / md5.seconds, time, " times md5sum")
    show_at_most(
        f"{what}, peak memory", ours.peak_bytes / path.stat().st_size, memory, " of its size"
    )
    show_at_most(
        f"{what}, against a quarter of it", ours.seconds / quarter.seconds, 5, " times as long"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trace.json"
        for source in ("mobilenet", "control-flow"):
            measure("ort", f"onnxruntime/{source}", path, 400, 1, 0.2)
        for source in ("cuda-steps", "cpu-modules"):
            measure("pytorch", f"pytorch/{source}", path, 500, 2, 0.5)


if __name__ == "__main__":
    main()
