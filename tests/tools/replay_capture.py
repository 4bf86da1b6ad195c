#!/usr/bin/env python3
"""Stands in for an application: sends a capture to a recorder's socket.

usage: replay_capture.py SOCKET CAPTURE [SECONDS]

It sends the metadata, waits for the acknowledgement, sends the rest, prints "sent", and stays for
SECONDS (0).
"""

import socket
import struct
import sys
import time
from pathlib import Path

ACKNOWLEDGE = struct.pack("<II", 1 << 16, 0)


def split_packets(capture: bytes) -> list[bytes]:
    packets, at = [], 0
    while at < len(capture):
        end = at + 8 + struct.unpack_from("<I", capture, at + 4)[0]
        packets.append(capture[at:end])
        at = end
    return packets


def greet(name: str, metadata: bytes) -> socket.socket:
    """Connects as Arm NN does, with the name padded to the whole address."""
    peer = socket.socket(socket.AF_UNIX)
    peer.connect(b"\0" + name.encode().ljust(107, b"\0"))
    peer.sendall(metadata)
    if peer.recv(len(ACKNOWLEDGE), socket.MSG_WAITALL) != ACKNOWLEDGE:
        raise ConnectionError("the recorder did not acknowledge")
    return peer


def main(name: str, capture: str, seconds: str = "0") -> None:
    metadata, *rest = split_packets(Path(capture).read_bytes())
    with greet(name, metadata) as peer:
        peer.sendall(b"".join(rest))
        print("sent", flush=True)
        time.sleep(float(seconds))


if __name__ == "__main__":
    main(*sys.argv[1:])
