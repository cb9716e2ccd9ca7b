import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.support.checkout import copy_checkout
from tests.support.cli import Command
from tests.support.contents import assert_stored_exactly


@pytest.fixture
def checkout(tmp_path):
    return copy_checkout(tmp_path / "my checkout")


def test_the_wheel_holds_every_file_and_runs_the_main_job_from_any_folder(checkout, cli, shop, tmp_path):
    sources = {str(file.relative_to(checkout)) for file in checkout.glob("*/**/*") if file.is_file()}
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--skip-dependency-check"]
    subprocess.run(build, cwd=checkout, check=True)
    (wheel,) = checkout.glob("dist/*.whl")
    assert sources - set(zipfile.ZipFile(wheel).namelist()) == set()

    # Its dependencies are this environment's, so no network is needed.
    target = tmp_path / "installed"
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*install, "--target", target, wheel], check=True)
    environment = cli.environment | {"PYTHONPATH": str(target)}
    del environment["SCRAPY_SETTINGS_MODULE"]
    words = [target / "bin/crawler", "crawl", "shop", "-a", f"url={shop.search_url}"]
    Command(words, cli.folder, environment, tmp_path / "crawl").wait()

    assert_stored_exactly(cli, shop)


def program(folder, name, script):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(f"#!/bin/sh\n{script}\n")
    (folder / name).chmod(0o755)


class Machine:
    """A PATH with the shell's tools, no Redis, and stand-ins that only note how they were called."""

    def __init__(self, folder, checkout):
        self.bin, self._folder, self._checkout = folder / "bin", folder, checkout
        self.bin.mkdir(parents=True)
        for name in ("bash", "cmp", "cp", "dirname", "id", "ln"):
            (self.bin / name).symlink_to(shutil.which(name))
        self.add("python3")
        self.add("pip", checkout / ".venv/bin")
        program(checkout / ".venv/bin", "python", '[ "$1" = -P ] && shift 3 && echo "scrapy $*" >&2')

    def add(self, name, folder=None):
        program(folder or self.bin, name, f'echo "{name} $*" >&2')

    def run(self, *words, **environment):
        environment["PATH"] = str(self.bin)
        command = [self._checkout / "run", *words]
        return subprocess.run(command, cwd=self._folder, env=environment, capture_output=True, text=True)


def test_run_says_what_it_installs_first_and_installs_it_once(checkout, tmp_path):
    machine = Machine(tmp_path / "machine", checkout)
    machine.add("micromamba")

    lines = machine.run("list").stderr.splitlines()

    assert [line.split()[0] for line in lines] == ["run:", "pip", "run:", "micromamba", "scrapy"]
    assert "--override-channels -c conda-forge" in lines[3]
    machine.add("redis-server")
    assert machine.run("status", "--json").stderr == "scrapy status --json\n"


def test_run_needs_no_server_of_its_own_with_redis_url_and_names_the_choices_without(checkout, tmp_path):
    machine = Machine(tmp_path / "machine", checkout)

    assert machine.run("status", REDIS_URL="redis://queue.invalid").stderr.endswith("scrapy status\n")
    without = machine.run("status")
    assert without.returncode == 1
    assert "install redis-server or valkey-server" in without.stderr
