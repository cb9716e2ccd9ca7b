import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from crawler.extract import words
from tests.extract.markup import product

FOLDER = Path(words.__file__).parent
FILES = sorted(FOLDER.glob("*.toml"))


def lists_in(path):
    tables = tomllib.loads(path.read_text("utf-8"))
    return {f"{table}.{key}": entries for table, keys in tables.items() for key, entries in keys.items()}


def comments_in(path):
    found, table, above = {}, None, ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            table, about_table = line.strip("[]"), above
        elif key := re.match(r"(\w+) = ", line):
            found[f"{table}.{key[1]}"] = above and about_table + above
        above = above + line if line.startswith("#") else ""
    return found


COMMENTS = comments_in(FOLDER / "en.toml") | comments_in(FOLDER / "markup.toml")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_every_list_is_explained_and_every_entry_can_join_a_pattern(path):
    for name, entries in lists_in(path).items():
        assert COMMENTS.get(name), f"neither en.toml nor markup.toml explains {name}"
        assert all(isinstance(entry, str) and entry for entry in entries), name
        for entry in () if "plain" in COMMENTS[name].lower() else entries:
            assert re.compile(entry).groups == 0, (name, entry)
            assert not re.search(r"(?<!\\)[A-ZА-Я]", entry), (name, entry)


def test_a_list_can_be_asked_for_in_one_language():
    assert words.word_list("review_names.stems", language="fr-CA") == ("avis",)
    assert words.word_list("review_names.stems", language="xx") == ()


ESPERANTO = """
[stock]
out_of_stock = ['elĉerpita']
[labels]
sku = ['varnumero']
[prices]
other_before = ['sendokosto']
"""
DETAILS = "<p>Sendokosto:</p><p>5,00 €</p><p>Varnumero: K-77</p><p>40,00 €</p><p>Elĉerpita</p>"
READ = f"""
from tests.extract.markup import product
found = product({DETAILS!r})
print(found.price, found.sku, found.availability)
"""


def test_adding_a_language_is_adding_one_file(tmp_path):
    before = product(DETAILS)
    assert (before.price, before.sku, before.availability) == (5, None, "InStock")
    root = FOLDER.parents[2]
    shutil.copytree(root / "crawler", tmp_path / "crawler")
    shutil.copytree(root / "tests/extract", tmp_path / "tests/extract")
    (tmp_path / "crawler/extract/words/eo.toml").write_text(ESPERANTO, "utf-8-sig")
    run = subprocess.run(
        [sys.executable, "-c", READ], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert run.stdout.split() == ["40.00", "K-77", "OutOfStock"]
