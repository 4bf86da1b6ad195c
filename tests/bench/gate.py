"""The regression gate's error rates, from seeded draws among real runs of one build.

usage: gate.py [CAPTURE...]    Without captures, it uses fixtures/noise.
"""

import subprocess
import sys

from measure import BUILD, ROOT

DRAWS = 2000

if __name__ == "__main__":
    build = ["cmake", "--build", BUILD, "--target", "gate_calibration"]
    subprocess.run(build, check=True, stdout=sys.stderr)
    captures = sys.argv[1:] or sorted((ROOT / "fixtures/noise").glob("*.bin.gz"))
    print(f"{DRAWS} draws a figure from {len(captures)} runs", flush=True)
    subprocess.run([BUILD / "tests/gate_calibration", str(DRAWS), *captures], check=True)
