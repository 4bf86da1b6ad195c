"""Does `record` lose anything of a sender that, like Arm NN, never waits for its reader?"""

import itertools
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

from measure import INFERLAP, ROOT

sys.path.insert(0, str(ROOT / "tests/tools"))
from replay_capture import greet, split_packets  # noqa: E402

BYTES_PER_SECOND = 50e6
SECONDS = 10


def offer(peer: socket.socket, packets: list[bytes]) -> tuple[int, int, float]:
    """Offers packets at the rate, catching up if it falls behind. Returns count, drops, rate."""
    peer.setblocking(False)
    start, offered, dropped = time.monotonic(), 0, 0
    for count, packet in enumerate(itertools.cycle(packets)):
        if offered >= BYTES_PER_SECOND * SECONDS:
            return count, dropped, offered / (time.monotonic() - start)
        if (early := offered / BYTES_PER_SECOND - (time.monotonic() - start)) > 0:
            time.sleep(early)
        try:
            peer.send(packet)
        except BlockingIOError:
            dropped += 1
        offered += len(packet)
    raise ValueError("there are no packets")


def main() -> None:
    packets = split_packets((ROOT / "fixtures/captures/mobile.bin").read_bytes())
    opening, timeline = b"".join(packets[:3]), packets[3:]
    name = f"inferlap-bench-{uuid.uuid4()}"
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder) / "run.bin"
        command = [INFERLAP, "record", "--socket", name, "--no-summary", "-o", out]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as recorder:
            try:
                if "listening" not in (first := recorder.stderr.readline()):
                    sys.exit(first)
                with greet(name, opening) as peer:
                    count, dropped, rate = offer(peer, timeline)
            finally:
                recorder.send_signal(signal.SIGINT)
            usage = os.wait4(recorder.pid, 0)[2]
        expected = itertools.chain([opening], itertools.islice(itertools.cycle(timeline), count))
        with out.open("rb") as file:
            same = all(file.read(len(part)) == part for part in expected) and not file.read(1)

    met = same and dropped == 0 and rate > 0.99 * BYTES_PER_SECOND
    print(
        f"record: {dropped} of {count:,} packets lost at {rate / 1e6:.1f} MB/s for {SECONDS} s, "
        f"file {'identical' if same else 'different'}; target 0 at 50 MB/s: "
        f"{'met' if met else 'MISSED'}"
    )
    print(
        f"record: {(usage.ru_utime + usage.ru_stime) / SECONDS:.0%} of one core, "
        f"peak memory {usage.ru_maxrss * 1024 / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    main()
