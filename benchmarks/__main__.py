"""Runs benchmarks, and prints their medians beside the targets as a Markdown table."""

import compileall
import signal
import subprocess
import sys
import time
import traceback
from argparse import ArgumentParser, Namespace
from importlib import import_module

import pytest

from benchmarks.figures import HEADING, Figure, Plan, note, rows
from benchmarks.peers import PARTS
from tests.support.cli import ROOT

# Each is a module with `measure(plan)`, which yields figures. Only `links` is a program of its own.
FIRST = (
    "extraction",
    "peers",
    "options",
    "incremental",
    "price-check",
    "latency",
    "pool",
    "writer",
    "queue",
    "seed",
    "matching",
    "scaling",
    "fleet",
    "politeness",
    "stopping",
)
NAMES = (*FIRST, "links", "full-job")


def parse_arguments() -> Namespace:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="NAME", help=f"{', '.join(NAMES)} (default: all but full-job)")
    add("--repeat", type=int, default=1, metavar="N", help="runs of each benchmark (default: 1)")
    add("--scale", type=float, default=1, metavar="F", help="multiplies each workload; the targets are for 1")
    add("--only", default=",".join(PARTS), metavar="PARTS", help="of peers (default: %(default)s)")
    add("--crawlee-python", default=sys.executable, metavar="PATH", help="see benchmarks/requirements.txt")
    given = parser.parse_args()
    given.only = given.only.split(",")
    for chosen, known in ((given.names, NAMES), (given.only, PARTS)):
        if unknown := [name for name in chosen if name not in known]:
            parser.error(f"there is no {unknown[0]!r}; choose from {', '.join(known)}")
    if given.repeat < 1 or not given.scale > 0:
        parser.error("--repeat and --scale must be more than 0")
    return given


def run(name: str, plan: Plan, repeats: int) -> bool:
    """Says whether it ran to its end. What it measured before a failure is printed all the same."""
    figures: list[Figure] = []
    try:
        benchmark = import_module(f"benchmarks.{name.replace('-', '_')}")
        for repeat in range(1, repeats + 1):
            began = time.monotonic()
            note(f"{name}, run {repeat} of {repeats}")
            for figure in benchmark.measure(plan):
                figures.append(figure)
                note(f"  [{time.monotonic() - began:3.0f} s] {figure.measure}: {figure.amount(figure.value)}")
    except (Exception, pytest.skip.Exception, pytest.fail.Exception):  # as tests.servers reports trouble
        traceback.print_exc()
        print(f"| {name} | FAILED | | | | NO |")
        return False
    finally:
        for row in rows(name, figures):
            print(row)
        sys.stdout.flush()
    return True


def run_links() -> bool:
    """It has one size, and words its own results."""
    note("links, once and at full size")
    words = [sys.executable, "-m", "benchmarks.links"]
    with subprocess.Popen(words, cwd=ROOT, stdout=subprocess.PIPE, text=True) as links:
        for line in links.stdout:
            print(f"| links | {line.strip()} | | | | |", flush=True)
    return links.returncode == 0


def main() -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers end with it
    given = parse_arguments()
    plan = Plan(given.scale, given.only, given.crawlee_python)
    compileall.compile_dir(ROOT / "crawler", quiet=2)  # as pip has done for the peers
    print(HEADING, flush=True)
    ended = [
        run_links() if name == "links" else run(name, plan, 1 if name == "full-job" else given.repeat)
        for name in given.names or NAMES[:-1]
    ]
    return 0 if all(ended) else 1


if __name__ == "__main__":
    sys.exit(main())
