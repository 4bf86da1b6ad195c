#!/usr/bin/env python3
"""stretch_pytorch.py IN OUT MEGABYTES: repeats a trace's events, and prints how often."""

import gzip
import re
import sys

source, target, megabytes = sys.argv[1:]
text = (gzip.open if source.endswith(".gz") else open)(source, "rt").read()
start = text.index("[", text.index('"traceEvents"')) + 1
end = text.rindex("]")
# Times and correlations both rise by this much in each repeat.
pieces = re.split(r'(?:(?<="ts": )|(?<="correlation": ))(\d+)', text[start:end].rstrip())
times = [int(number) for number in re.findall(r'"ts": (\d+)', text)]
step = max(times) - min(times) + 100_000
repeats = max(1, int(megabytes) * 10**6 // (end - start))
numbers = [int(number) for number in pieces[1::2]]
with open(target, "w") as out:
    out.write(text[:start])
    for turn in range(repeats):
        pieces[1::2] = [str(number + turn * step) for number in numbers]
        out.write("," * bool(turn) + "".join(pieces))
    out.write(text[end:])
print(repeats)
