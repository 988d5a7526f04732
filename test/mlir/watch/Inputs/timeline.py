"""Fail unless a trace is well formed and has the sums of the profile, and print its slices by process."""

import json
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

trace, profile = (json.loads(Path(name).read_text()) for name in sys.argv[1:3])
assert trace["version"] == 1
events = trace["traceEvents"]
places = {event["pid"]: event["args"]["name"] for event in events if event["name"] == "process_name"}
threads = {event["tid"]: event["args"]["name"] for event in events if event["name"] == "thread_name"}
slices = sorted((event for event in events if event["ph"] == "X"), key=lambda one: (one["tid"], one["ts"]))

for lane, own in groupby(slices, key=lambda one: one["tid"]):
    assert lane in threads
    ends: list[int] = []
    for one in own:
        begin, end = round(1000 * one["ts"]), round(1000 * one["ts"]) + round(1000 * one["dur"])
        ends = [later for later in ends if later > begin]
        assert begin <= end and all(end <= later for later in ends), "a viewer drops slices that do not nest"
        ends.append(end)

copies = [one["args"]["bytes"] for one in slices if one["cat"] == "copy"]
kernels = [one for one in slices if one["cat"] == "kernel"]
rows = profile["constructs"]
assert len(copies) == sum(row["copies"] for row in rows)
assert sum(copies) == sum(row["bytes_to"] + row["bytes_from"] for row in rows)
assert len(kernels) == sum(row["launches"] for row in rows)

for (place, name), count in sorted(Counter((places[one["pid"]], one["name"]) for one in slices).items()):
    print(f"{place}: {count} of {name}")
print(f"{len(set(threads.values()))} threads")
for row in rows:
    seconds = sum(one["dur"] for one in kernels if one["args"]["line"] == row["line"]) / 1e6
    if seconds > sum(other["seconds"] for other in rows if other is not row):
        assert row["seconds"] >= seconds
        print(f"the kernel of line {row['line']} takes longer than all other constructs")
