import json
import threading
from contextlib import closing
from textwrap import dedent

import pytest

from tests.support.cli import Cli

SETTINGS = """
SPIDER_MODULES = ["theirs.spiders"]
ADDONS = {"crawler.addon.Addon": 0}
ITEM_PIPELINES = {"theirs.pipelines.Lines": 300}
LOG_LEVEL = "INFO"
TELNETCONSOLE_ENABLED = False
REMOTE_CONTROL_ENABLED = False
"""
PIPELINES = """
import json
from itemadapter import ItemAdapter

class Lines:
    def process_item(self, item):
        with open("items.jl", "a") as file:
            file.write(json.dumps(ItemAdapter(item).asdict()) + "\\n")
        return item
"""


class Project(Cli):
    """Somebody else's Scrapy project, in a package called `theirs`, whose items end up in a file."""

    def write(self, spiders, **settings):
        lines = "".join(f"{name} = {value!r}\n" for name, value in settings.items())
        package = self.folder / "theirs"
        package.mkdir(exist_ok=True)
        (package / "__init__.py").touch()
        (package / "settings.py").write_text(SETTINGS + lines)
        (package / "pipelines.py").write_text(PIPELINES)
        (package / "spiders.py").write_text(dedent(spiders))
        (self.folder / "scrapy.cfg").write_text("[settings]\ndefault = theirs.settings\n")

    @property
    def items(self):
        file = self.folder / "items.jl"
        return [json.loads(line) for line in file.read_text().split("\n")[:-1]] if file.exists() else []

    def values(self, field):
        return sorted(item[field] for item in self.items)


@pytest.fixture
def project(tmp_path, cleanup):
    project = cleanup.enter_context(closing(Project(tmp_path / "project")))
    del project.environment["SCRAPY_SETTINGS_MODULE"]
    return project


@pytest.fixture
def gate(cleanup):
    """For pages that answer only once the test has set it."""
    gate = threading.Event()
    cleanup.callback(gate.set)
    return gate
