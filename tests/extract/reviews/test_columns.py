"""A list of reviews is a table: a role is its column's, and a row is read by its shape."""

import random
from datetime import date

import pytest

from crawler.extract.page import Route
from crawler.extract.reviews import blocks
from crawler.extract.sources import read_route
from tests.extract.reviews.reading import URL, block, fields, page, reviews_on
from tests.extract.reviews.test_layouts import LAYOUTS, written

AUTHORS = ["Ada K.", "tea_fan_77", "by Bo", "Cy, 3 March 2020", "Star", "Zoë & Al", "Verified buyer", "李"]
TITLES = ["Does the job", "5 stars", "Reply", "My review", "By Dee", "Response from the shop:", "3 May 2021"]
BODIES = ["Great", "10", "It boils &lt;fast&gt;.\n And  well.", "2/5 stars", "Size: Perfect", "Cut short…"]
NAMED = ["microdata", "rdfa", "css modules"]


def test_a_cell_takes_the_role_that_most_of_its_column_has():
    row = "<li><span>★★★★☆</span><time>2024-03-05</time><div class=a>{}</div><div class=b>{}</div></li>"
    reviews = [
        ("Ada K.", "It boils fast and pours well."),
        ("Bo L.", "Rather loud, but it does the job."),
        ("a happy tea drinker in the north", "Very Good"),
        ("Cy D.", "The lid broke within a week."),
    ]
    found = reviews_on(f"<h2>Reviews</h2><ul>{''.join(row.format(*each) for each in reviews)}</ul>")
    assert fields(found, "author", "body", "title") == [(*each, None) for each in reviews]


@pytest.mark.parametrize("layout", NAMED)
def test_reading_by_shape_gives_what_reading_each_element_gives(layout, monkeypatch):
    language, frame, template = LAYOUTS[layout]
    pick = random.Random(layout).choice
    rows = (
        written(template, pick(AUTHORS), pick(range(1, 6)), pick(TITLES), pick(BODIES), date(2024, 3, day))
        for day in [*range(1, 29)] * 8
    )
    html = frame.format("".join(rows))
    by_shape, read_row = [], blocks.read_row
    monkeypatch.setattr(blocks, "read_row", lambda *args: by_shape.append(read_row(*args)) or by_shape[-1])
    found = reviews_on(html, language)
    monkeypatch.setattr(blocks, "read_row", lambda *args: None)

    assert found == reviews_on(html, language)
    assert any(by_shape)


def test_rows_of_one_shape_keep_their_own_stars_votes_replies_and_photos():
    more = '<button>Helpful ({0})</button><div class="reply"><b>Shop reply:</b><p>Thanks {0}.</p></div>'
    photo = '<a href="/{}.jpg"><img src="/small.png"></a>'
    rows = (block(f"Ada {n}", stars=n, more=more.format(n) + photo.format(n) * (n > 2)) for n in range(1, 5))
    assert fields(reviews_on("".join(rows)), "rating", "helpful", "reply", "images") == [
        (n, n, f"Thanks {n}.", [f"https://shop.example/{n}.jpg"] * (n > 2)) for n in range(1, 5)
    ]


def test_reviews_before_a_page_s_main_part_are_read_too():
    html = page(f"{block()}<main><p>Write your own</p></main>").replace("<h1>Blue Kettle</h1>", "")
    assert fields(read_route(Route("html", URL), html, URL).comments, "author") == [("Ada K.",)]
