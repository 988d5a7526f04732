"""Check that each kernel that the host launches is on the device, with as many parameters."""

import re
import sys
from pathlib import Path

TARGET_PARAM = 0x20
host, device, binary = (Path(name).read_text() for name in sys.argv[1:])
tables = dict(re.findall(r"^@(\.offload_maptypes[.\d]*) = .*? \[(i64 .*)\]$", host, re.MULTILINE))
launches = re.findall(
    r"ptr (?:align \d+ )?@(\.offload_maptypes[.\d]*),(?:(?!offload_maptypes).)*?@__tgt_target_kernel\([^\n]*?@\.(\w+)\.region_id",
    host,
    re.DOTALL,
)
assert len(launches) == 3, launches
for table, kernel in launches:
    passed = sum(bool(int(flags) & TARGET_PARAM) for flags in re.findall(r"i64 (-?\d+)", tables[table]))
    parameters = re.search(rf"^define .*_kernel void @{kernel}\((.*?)\) ", device, re.MULTILINE)
    assert parameters, f"{kernel} is not on the device"
    # The runtime adds the launch environment.
    assert parameters[1].count("%") == passed + 1, (kernel, passed, parameters[1])
    assert kernel in binary, f"{kernel} is not in the compiled code"
