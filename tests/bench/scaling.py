"""Measures how time and memory grow on awkward captures, each at one size and at four times it."""

import itertools
import random
import struct
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import INFERLAP, ROOT, median_cost, report

# The metadata, directories and well-known labels of a real capture.
HEAD = (ROOT / "fixtures/captures/simple.bin").read_bytes()[:1750]
START, END = 17170418158534996719, 10812061579584851344
RETENTION, EXECUTION, LABEL = 0, 1, 3


def word(text: str) -> int:
    at = HEAD.index(struct.pack("<I", len(text) + 1) + text.encode() + b"\0", 1290)
    return struct.unpack_from("<Q", HEAD, at - 8)[0]


WORDS = (
    "type name child connection execution_of layer network workload workload_execution inference"
)
WORD = {text: word(text) for text in WORDS.split()}


class Capture:
    def __init__(self, guids: Iterator[int] | None = None) -> None:
        self.guids = guids or itertools.count()
        self.clock = itertools.count(1000, 1000)
        self.messages: list[bytes] = []

    def link(self, kind: int, head: int, tail: int, attribute: int) -> None:
        self.messages.append(struct.pack("<II4Q", 3, kind, next(self.guids), head, tail, attribute))

    def entity(self, kind: str, guid: int | None = None) -> int:
        guid = next(self.guids) if guid is None else guid
        self.messages.append(struct.pack("<IQ", 1, guid))
        self.link(LABEL, guid, WORD[kind], WORD["type"])
        return guid

    def own(self, head: int, tail: int, attribute: str = "child") -> int:
        self.link(RETENTION, head, tail, WORD[attribute])
        return tail

    def mark(self, entity: int, event_class: int) -> None:
        event = next(self.guids)
        self.messages.append(struct.pack("<IQIQ", 4, next(self.clock), 1, event))
        self.link(EXECUTION, entity, event, event_class)

    def infer(self, network: int, workloads: list[int]) -> None:
        inference = self.own(network, self.entity("inference"), "execution_of")
        self.mark(inference, START)
        for workload in workloads:
            execution = self.own(inference, self.entity("workload_execution"))
            self.own(workload, execution, "execution_of")
            self.mark(execution, START)
            self.mark(execution, END)
        self.mark(inference, END)

    def chain(self, length: int, inferences: int) -> "Capture":
        network, workloads, before = self.entity("network"), [], None
        for _ in range(length):
            layer = self.own(network, self.entity("layer"))
            before = layer if before is None else self.own(before, layer, "connection")
            workloads.append(self.own(layer, self.entity("workload")))
        for _ in range(inferences):
            self.infer(network, workloads)
        return self

    def write(self, path: Path) -> None:
        with path.open("wb") as out:
            out.write(HEAD)
            for at in range(0, len(self.messages), 100):
                payload = b"".join(self.messages[at : at + 100])
                out.write(struct.pack("<II", 0x04010000, len(payload)) + payload)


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
            report("  time / that of a quarter", large.seconds / small.seconds, 6)
            report("  memory / that of a quarter", large.peak_bytes / small.peak_bytes, 6)
