"""Compare a JSON report with the runtime's log, in which NEXT ends each construct's copies."""

import json
import re
import sys
from pathlib import Path

constructs = json.loads(Path(sys.argv[1]).read_text())["constructs"]
reported = [(one["bytes_to"], one["bytes_from"]) for one in constructs]
logged = [
    tuple(sum(map(int, re.findall(rf"from {way}.*?Size=(\d+)", part))) for way in ("host to device", "device to host"))
    for part in Path(sys.argv[2]).read_text().split("NEXT")
]
assert reported == logged, f"reported {reported}\nlogged   {logged}"
