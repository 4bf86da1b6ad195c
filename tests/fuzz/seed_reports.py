"""Writes small reports of the shapes that the fixtures lack, for the fuzzer to start from.

usage: seed_reports.py FOLDER
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools"))
from report_writer import Workload, build, render, report  # noqa: E402

GPU = [
    Workload("ClConvolution2dWorkload_Execute", 9_000, [("gemm GWS[8,8,1] LWS[1,1,1]", 3_000_000)]),
    Workload("CopyMemGeneric_Execute", 3_100_000, sync=3_050_000),
]
CPU = [Workload("NeonSoftmaxWorkload_Execute", 50_000, [("max", 9_000), ("sum", 30_000)], guid=5)]
FIRST = [Workload("Working Memory Allocation", 70_000), *CPU]
FEWER_KERNELS = [Workload(CPU[0].name, 20_000, CPU[0].kernels[1:], guid=5)]

SEEDS = {
    "gpu": report([GPU] * 3),
    "wrapped": report([CPU] * 3, start=2**31 - 10**6, wrap=True),
    "sliding": report([FIRST, CPU, CPU]),
    "padded": report([CPU, FEWER_KERNELS, FEWER_KERNELS], pad=True),
    "old": render(build([GPU] * 2), old=True),
    "cumulative": "".join(f"Info: run {n}\n{report([CPU] * n)}" for n in (1, 2)),
    "prefixed": "".join(f"I armnn : {line}" for line in report([CPU]).splitlines(keepends=True)),
}

if __name__ == "__main__":
    for name, text in SEEDS.items():
        (Path(sys.argv[1]) / f"{name}.log").write_text(text)
