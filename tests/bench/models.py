"""What a model file costs: one with 2 GB of weights against the same graph with none."""

import shlex
import sys
import tempfile
from pathlib import Path

from measure import INFERLAP, ROOT, median_cost, show_at_most

sys.path.append(str(ROOT / "tests/tools"))
from model_writer import onnx_graph, onnx_node, resnet8, write_heavy_onnx

WEIGHT_BYTES = 2_000_000_000
NODES = 2000


def write_onnx(path: Path, weight_bytes: int) -> None:
    nodes = [onnx_node("MatMul", [f"t{i}", "w"], f"t{i + 1}", f"m{i}") for i in range(NODES)]
    write_heavy_onnx(path, onnx_graph(nodes, {"t0": [8, 8]}, {"w": [8, 8]}), weight_bytes)


def write_profile(path: Path) -> Path:
    rows = (
        f'{{"name": "m{i}", "timeMs": 1, "averageMs": 1, "percentage": 0.05}}' for i in range(NODES)
    )
    path.write_text('[{"count": 1}\n, ' + "\n, ".join(rows) + "]")
    return path


def measure(name: str, profile: Path, light: Path, heavy: Path) -> None:
    base = median_cost(INFERLAP, "summary", profile, "--model", light)
    plain = median_cost(INFERLAP, "summary", profile, "--model", heavy)
    pipe = f"cat {shlex.quote(str(heavy))} | "
    command = shlex.join([str(INFERLAP), "summary", str(profile), "--model=-"])
    piped = median_cost("sh", "-c", pipe + command, runs=1)
    reading = median_cost("sh", "-c", pipe + "cat", runs=1)
    show_at_most(
        f"{name}: time with 2 GB of weights over that with none", plain.seconds / base.seconds, 2
    )
    show_at_most(
        f"{name}: memory that the weights add",
        (plain.peak_bytes - base.peak_bytes) / 1e6,
        20,
        " MB",
    )
    show_at_most(
        f"{name}, piped: memory that they add",
        (piped.peak_bytes - base.peak_bytes) / 1e6,
        20,
        " MB",
    )
    print(f"{name}, piped: {piped.seconds / reading.seconds:.1f} times as long as the pipe alone")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        light, heavy = Path(scratch, "light"), Path(scratch, "heavy")
        write_onnx(light, 0)
        write_onnx(heavy, WEIGHT_BYTES)
        measure(".onnx", write_profile(Path(scratch, "profile.json")), light, heavy)
        resnet8().write(light)
        resnet8().write(heavy, WEIGHT_BYTES)
        measure(".tflite", ROOT / "fixtures/gate/resnet8-pairs/base-001.bin.gz", light, heavy)
