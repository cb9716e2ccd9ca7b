"""Templates change how fast reviews are read, and nothing else."""

import random
from datetime import date
from html import escape

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawler.extract import templates
from crawler.extract.context import Facts
from crawler.extract.page import Route
from crawler.extract.reviews import blocks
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
REVIEW = '<div itemprop="review" itemscope itemtype="https://schema.org/Review">{}</div>'
AUTHOR, BODY = '<span itemprop="author">{author}</span>', '<p itemprop="reviewBody">{body}</p>'
RATING, DAY = (
    '<meta itemprop="ratingValue" content="{stars}">',
    '<meta itemprop="datePublished" content="{day}">',
)
MARKED = {
    "undated": REVIEW.format(AUTHOR + RATING + BODY),
    "byline": REVIEW.format(AUTHOR + DAY + "<p>{author}, {day:%B %d, %Y}</p>" + RATING + BODY),
    "avatar": REVIEW.format(
        '<img alt="{author}">' + AUTHOR + DAY + RATING + BODY + "<i>Helpful ({day.day})</i>"
    ),
    "single quotes": REVIEW.format(AUTHOR + DAY + RATING + BODY).replace('"', "'"),
}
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
    if layout in MARKED:
        return MARKED[layout].format(author=author, body=body, stars=stars, day=day)
    if layout in LAYOUTS:
        html = written(LAYOUTS[layout][2], author, stars, title, body, day)
        return LexborHTMLParser(html).body.inner_html  # with its attributes in quotes
    body += f"<br>{text(chance, TEXTS)}" * (chance.random() < 0.3)
    more = chance.choice(EXTRAS).format(text(chance, TEXTS)) + f"<h4>{title}</h4>" * (layout == "headed")
    return block(
        author, body, stars, text(chance, [day.isoformat()]), more, f'id="review-{chance.getrandbits(20)}"'
    )


def read(html, **switch):
    return read_route(Route("html", URL), html, URL, facts=Facts(**switch)).comments


@pytest.mark.parametrize("layout", ["plain", "headed", "microdata", "rdfa", "css modules", *MARKED])
def test_any_list_is_read_alike_with_and_without_them(layout, general, pages=12):
    chance = random.Random(layout)
    for _ in range(pages):
        html = page(f"<div>{''.join(review(layout, chance) for _ in range(25))}</div>")
        expected = read(html, use_templates=False)
        general.clear()
        assert read(html) == expected
    assert len(general) < 25, "the templates read some"


@pytest.fixture
def general(monkeypatch):
    """Counts the blocks that the general reader reads."""
    asked, read_block = [], blocks.read_block
    monkeypatch.setattr(blocks, "read_block", lambda *given: asked.append(1) or read_block(*given))
    return asked


def test_the_general_reader_is_left_both_ends_of_a_page_and_a_new_theme(general):
    reviews = (
        block(f"Ada {n}", f"Boils {n} litres.", attributes=f'data-review-id="{7 * n + 50}"')
        for n in range(20)
    )
    html = page("".join(reviews))
    first, *_ = [read(html) for _ in range(4)]  # the first few are checked whole
    general.clear()

    assert read(html) == first and first[10].review_id == "120"
    assert len(general) == 2
    assert read(html.replace("review-text", "review-title"))[10].title == "Boils 10 litres."


@pytest.mark.parametrize(
    "frame",
    [
        "<h2>Testimonials</h2>{}",
        "<!--{}-->",
        '<div class="related">{}</div>',
        "{}" + block("Cy").replace('"review"', '"comment"'),
        block("Cy") * 3 + '<div class="questions">{}</div>' + block("Di"),
    ],
)
def test_the_same_markup_in_another_place_is_left_to_the_general_reader(frame):
    reviews = "".join(block(f"Ada {number}", f"Boils {number} litres.") for number in range(9))
    read(page(reviews))
    assert read(page(frame.format(reviews))) == read(page(frame.format(reviews)), use_templates=False)
