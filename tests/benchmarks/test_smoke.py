import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks.exactness import check
from benchmarks.figures import Figure, rows
from benchmarks.sandbox import sandbox
from crawler.demo import Options
from tests.support.cli import ROOT


@pytest.mark.parametrize(
    ("name", "measure"),
    [("peers", "bare aiohttp: wall time for 542 records"), ("queue", "Each page once done, of 100")],
)
def test_a_tiny_run_ends_in_a_table(name, measure):
    words = [name, "--only", "aiohttp", "--scale", "0.00001"]

    race = subprocess.run(
        [sys.executable, "-m", "benchmarks", *words], cwd=ROOT, capture_output=True, text=True
    )

    assert race.returncode == 0, race.stderr
    assert f"| {name} | {measure} |" in race.stdout


def test_a_row_judges_the_median_against_its_target():
    figures = [Figure("Speed", value, "×", at_least=4) for value in (9, 3, 3.5)]

    assert list(rows("peers", figures)) == ["| peers | Speed | 3.5 × | 3 × to 9 × | at least 4 × | NO |"]


def test_a_wrong_record_fails_the_check():
    with sandbox() as box:
        shop, path = box.open_shop(Options(products=2, reviews=(3, 3))), box.folder / "peer.db"
        box.meter(sys.executable, "-m", "benchmarks.contestants.with_aiohttp", shop.search_url, path)
        assert check(path, shop) == 8

        with closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE comments SET body = 'Other' WHERE rowid = 1")

        with pytest.raises(AssertionError, match="lacks 1 of the shop's 8 records, and holds 1 that"):
            check(path, shop)
