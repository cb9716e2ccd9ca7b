import argparse
import tempfile
from pathlib import Path

from benchmarks.links import bloom, crawl, picture

_PARTS = {"crawl": crawl.measure, "picture": picture.measure, "bloom": bloom.measure}

parser = argparse.ArgumentParser(prog="python -m benchmarks.links")
parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(_PARTS)} (default: all)")
parts = parser.parse_args().parts or list(_PARTS)
if unknown := set(parts) - set(_PARTS):
    parser.error(f"there is no part {unknown.pop()!r}")
for part in parts:
    with tempfile.TemporaryDirectory() as folder:
        for line in _PARTS[part](Path(folder)):
            print(line, flush=True)
