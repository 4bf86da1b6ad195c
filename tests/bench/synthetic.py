"""Writes captures of shapes that no recording has."""

import itertools
import struct
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT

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
    def __init__(
        self, guids: Iterator[int] | None = None, clock: Iterator[int] | None = None
    ) -> None:
        self.guids = guids or itertools.count()
        self.clock = clock or itertools.count(1000, 1000)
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
