"""Templates change how fast reviews are read, and nothing else."""

import random
from datetime import date
from html import escape

import pytest

from crawler.extract.context import Facts
from crawler.extract.page import Route
from crawler.extract.reviews import blocks, templates
from crawler.extract.sources import read_route
from tests.extract.reviews.reading import URL, block, page
from tests.extract.reviews.test_layouts import LAYOUTS, written

AUTHORS = ["Ada K.", "Bruno Silva", "tea_fan_77", "Chloé O'Neil", "Li"]
TEXTS = ["Great", "Does the job", "Boils a litre in three minutes, and pours without a drip.", "Tea & cake"]
# Each of these is something else to the general reader, in some place.
ODD = [
    *("", " ", "5", "by Anna", "From:", "Star", "Read more", "Rated 2 out of 5", "★★", "3 March 2024"),
    *("Anna on 3 March 2024", "Verified purchase", "Response from the shop: no", "Blue Kettle", "$19.99"),
    *("Arrived 2 days ago", 'a <b id="x"> c', "12 reviews", "Colour: blue", "Cut short...", "a\xa0 b", "😀"),
]
EXTRAS = [
    "",
    "",
    '<span class="badge">Verified purchase</span>',
    '<div class="reply"><b>Shop reply</b><p>{}</p></div>',
    '<button class="helpful">Helpful ({})</button>',
    "<span>{}</span>",
]


@pytest.fixture(autouse=True)
def fresh():
    templates.forget()


def text(chance, usual):
    return escape(chance.choice(ODD if chance.random() < 0.12 else usual))


def review(layout, chance):
    author, title, body = text(chance, AUTHORS), text(chance, TEXTS), text(chance, TEXTS)
    stars, day = chance.randint(3, 5), date(2024, chance.choice([1, 3, 11]), chance.randint(1, 28))
    if layout in LAYOUTS:
        return written(LAYOUTS[layout][2], author, stars, title, body, day)
    body += f"<br>{text(chance, TEXTS)}" * (chance.random() < 0.3)
    more = chance.choice(EXTRAS).format(text(chance, TEXTS)) + f"<h4>{title}</h4>" * (layout == "headed")
    return block(
        author, body, stars, text(chance, [day.isoformat()]), more, f'id="review-{chance.getrandbits(20)}"'
    )


def read(html, **switch):
    return read_route(Route("html", URL), html, URL, facts=Facts(**switch)).comments


@pytest.mark.parametrize("layout", ["plain", "headed", "microdata", "rdfa", "css modules", "german names"])
def test_any_list_is_read_alike_with_and_without_them(layout, pages=12):
    chance = random.Random(layout)
    for _ in range(pages):
        html = page(f"<div>{''.join(review(layout, chance) for _ in range(25))}</div>")
        assert read(html) == read(html, use_templates=False)


def test_the_general_reader_is_left_a_sample_and_a_new_theme(monkeypatch):
    asked = []
    general = blocks.read_block
    monkeypatch.setattr(blocks, "read_block", lambda *given: asked.append(1) or general(*given))
    html = page("".join(block(f"Ada {number}", f"Boils {number} litres.") for number in range(200)))

    assert len(read(html)) == 200
    assert 4 < len(asked) < 10
    asked.clear()
    assert read(html.replace("review-text", "review-title"))[199].title == "Boils 199 litres."
    assert 4 < len(asked) < 15
