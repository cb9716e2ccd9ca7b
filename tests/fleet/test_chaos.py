import shutil
import subprocess
import sys

from tests.servers.databases import missing
from tests.support.cli import ROOT


def test_one_fault_of_every_kind_loses_and_doubles_nothing():
    tools = all(map(shutil.which, ("unshare", "nsenter", "ip")))
    if not tools or subprocess.run(["unshare", "--net", "--map-root-user", "true"]).returncode:
        missing("network namespaces need Linux, with unshare, nsenter and ip")

    chaos = subprocess.run(
        [sys.executable, "-m", "tests.fleet.chaos", "--faults", "13"],
        cwd=ROOT,
        capture_output=True,
        text=True,
    )

    assert "13 faults in" in chaos.stdout, chaos.stderr
    assert chaos.stdout.endswith(" 0 lost, 0 doubled\n")
