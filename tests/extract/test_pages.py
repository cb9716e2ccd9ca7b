"""Whole pages, each beside the JSON that it should give."""

import json
from dataclasses import asdict
from pathlib import Path

import pytest

from crawler.extract import extract

PAGES = sorted((Path(__file__).parent / "pages").glob("*.html"))


def stated(record):
    return {field: value for field, value in record if value not in (None, [], {})}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.stem)
def test_a_page_gives_the_product_saved_beside_it(path):
    expected = json.loads(path.with_suffix(".json").read_text())
    found = extract(path.read_text(), expected["page_url"])
    assert (
        json.loads(json.dumps(asdict(found.product, dict_factory=stated), default=str)) == expected["product"]
    )
