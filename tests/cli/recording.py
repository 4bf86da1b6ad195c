"""What the tests of `record` share: a recorder in the background, and waiting without guessing."""

import contextlib
import os
import signal
import subprocess
import time

from support import INFERLAP

GIVE_UP = 60  # Seconds. Only a failing test waits this long.


def wait_until(holds, process=None):
    """Fails at once if `process` ends first."""
    limit = time.monotonic() + GIVE_UP
    while not holds():
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < limit, "it never happened"
        time.sleep(0.01)


def size_of(path):
    return path.stat().st_size if path.exists() else 0


@contextlib.contextmanager
def recorder(*arguments, **options):
    """Starts `inferlap record` in a process group of its own, which does not outlive the test."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, **options}
    command = [INFERLAP, "record", *map(str, arguments)]
    with subprocess.Popen(command, start_new_session=True, **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def listening(*arguments, **options):
    """A recorder without a command, once it holds the socket."""
    with recorder(*arguments, **options) as process:
        first = process.stderr.readline()
        assert "listening" in first, first
        yield process


def finish(process, how=signal.SIGINT, status=0):
    """Signals the recorder, requires its exit status, and returns its output and messages."""
    if how:
        process.send_signal(how)
    out, err = process.communicate(timeout=GIVE_UP)
    assert process.returncode == status, err
    return out, err
