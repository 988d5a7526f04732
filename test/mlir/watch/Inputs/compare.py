"""Fail unless a profile's totals are those of the runtime's log, and print its constructs by line."""

import json
import re
import sys
from pathlib import Path

profile = json.loads(Path(sys.argv[1]).read_text())
constructs, log = profile["constructs"], Path(sys.argv[2]).read_text()
sent, fetched = (
    [int(size) for size in re.findall(rf"Copying data from {way}.*?Size=(\d+)", log)]
    for way in ("host to device", "device to host")
)
assert profile["version"] == 1
for key, total in (("bytes_to", sum(sent)), ("bytes_from", sum(fetched)), ("copies", len(sent + fetched))):
    assert sum(construct[key] for construct in constructs) == total, (key, total)
    assert sum(variable[key] for construct in constructs for variable in construct["variables"]) == total
seconds = [construct["seconds"] for construct in constructs]
assert seconds == sorted(seconds, reverse=True)

for construct in sorted(constructs, key=lambda construct: (construct["file"], construct["line"])):
    variables = "; ".join(f"{one['name']} {one['bytes_to']} {one['bytes_from']}" for one in construct["variables"])
    place = f"{Path(construct['file']).name}:{construct['line']}"
    print(f"{place} {construct['directive']}: {construct['launches']} launches; {variables}".rstrip())
