import subprocess
import sys

from tests.support.cli import ROOT

LIST_COMMAND = """
import sys
from scrapy.cmdline import execute
try:
    execute(["scrapy", "list"])
finally:
    print(*sys.modules)
"""


def test_a_command_loads_neither_the_readers_nor_the_demo_shop():
    run = subprocess.run(
        [sys.executable, "-c", LIST_COMMAND], cwd=ROOT, capture_output=True, text=True, check=True
    )
    loaded = set(run.stdout.split())
    assert {"crawler.spiders.tasks.product", "crawler.commands.demo"} <= loaded
    assert not {"crawler.extract.document", "crawler.demo.shop"} & loaded
