"""A page of reviews that is never parsed gives what the general reader would."""

import random
from datetime import date
from html import escape

import pytest

from crawler.extract import document, templates
from crawler.extract.context import Facts
from crawler.extract.finish import finish_all
from crawler.extract.page import Route
from crawler.extract.sources import read_route
from tests.extract.reviews.reading import URL, block, jsonld, page
from tests.extract.templates.test_reviews import AUTHOR, BODY, MARKED, RATING, REVIEW

SHOP = "https://shop.example"
ADDRESSES = {
    "parameter": lambda product, number: f"/p/{product}/reviews" + f"?page={number}" * (number > 1),
    "folder": lambda product, number: f"/reviews/{product}/{number}",
    "offset": lambda product, number: f"/reviews?id={product}&offset={10 * (number - 1)}",
}
LAYOUTS = MARKED | {
    "date twice": REVIEW.format(AUTHOR + '<time datetime="{day}">{day}</time>' + RATING + BODY),
    "wrapped": '<li id="row-{day.day}">' + MARKED["avatar"] + "</li>\n",
    "worded date": block("{author}", "{body}", "{stars}", "{day.day} listopad {day.year}"),
}
PAGER = '<ul class="pagination"><li class="{}"><i></i><a href="{}">Next</a></li></ul>'
ANSWER = '<div class="reply"><p>It holds two litres.</p></div>'
OTHER = {"@type": "Review", "author": "Zed", "reviewBody": "Only in the data.", "reviewRating": 2}
# What a page may have after the shop's usual ones have been learnt.
SURPRISES = [
    lambda html: html.replace("<h2>Reviews</h2>", "<h2>Testimonials</h2>"),
    lambda html: html.replace("<h2>Reviews</h2>", "<h2>Reviews</h2>" + block("Top", "The most helpful.")),
    lambda html: html.replace('"BreadcrumbList"}', '"Product", "review": [{"reviewBody": "Hidden here."}]}'),
    lambda html: html.replace("</body>", jsonld(OTHER) + "</body>"),
    lambda html: html.replace("</section>", '<div class="reply"><p>Thank you.</p></div></section>'),
    lambda html: html.replace('<li class="">', '<li class="disabled">'),
    lambda html: html.replace('">Next', '&amp;sort=new">Next'),
    lambda html: html.replace('lang="pl"', 'lang="hr"'),
    lambda html: html.replace('id="reviews"', 'id="related-products"'),
    lambda html: html.replace("author", "name"),
    # These have only tags that the frame has elsewhere.
    lambda html: html.replace("<h2>Reviews</h2>", "<h2>Reviews of similar products</h2>"),
    lambda html: html.replace("</section>", f"{ANSWER}</section>"),
    lambda html: html.replace(
        '<ul class="pagination"><li class="">', '<!--<ul class="pagination"><li class="">'
    ),
]


@pytest.fixture(autouse=True)
def parsed(monkeypatch):
    """Counts the pages that reach the parser."""
    templates.forget()
    pages, parser = [], document.LexborHTMLParser
    monkeypatch.setattr(
        document, "LexborHTMLParser", lambda html, **how: pages.append(1) or parser(html, **how)
    )
    return pages


def reviews_page(chance, layout, address, product, number, *, is_last=False):
    reviews = "".join(
        LAYOUTS[layout].format(
            author=chance.choice(["Ada K.", "Bruno Silva", "Chloé O&#39;Neil"]),
            body=f"Boiled {chance.randint(2, 9999)} litres &amp; still shines.",
            stars=chance.randint(4, 5),
            day=date(2024, chance.randint(1, 12), chance.randint(1, 28)),
        )
        for _ in range(10)
    )
    pager = "" if is_last else PAGER.format("", escape(ADDRESSES[address](product, number + 1)))
    before = PAGER.format("disabled", "#").replace("Next", "Previous")
    aside = f"<aside><h2>Related products</h2><p>Item {product}</p>{ANSWER}<!--<b>Old</b>--></aside>"
    data = jsonld({"@type": "BreadcrumbList"})
    body = f'{data}<section id="reviews"><h2>Reviews</h2>{reviews}</section>{before}{pager}{aside}'
    return page(body, "pl"), SHOP + ADDRESSES[address](product, number)


def read_both_ways(html, url, parsed):
    """Gives whether templates spared it the parser."""
    answers = []
    for use_templates in (False, True):
        parsed.clear()
        answers.append(read_route(Route("html", url), html, URL, facts=Facts(use_templates=use_templates)))
        answers[-1].comments = finish_all(answers[-1].comments)
    assert answers[0] == answers[1]
    return not parsed


def crawl(chance, layout, address, parsed, products):
    pages = ((product, number) for product in products for number in range(1, 5))
    return [
        read_both_ways(*reviews_page(chance, layout, address, product, number, is_last=number == 4), parsed)
        for product, number in pages
    ]


@pytest.mark.parametrize("address", ADDRESSES)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_pages_that_lead_on_are_not_parsed_and_a_surprise_is(layout, address, parsed):
    chance = random.Random(layout + address)

    assert crawl(chance, layout, address, parsed, range(5))[-4:] == [True, True, True, False]
    for surprise in chance.sample(SURPRISES, len(SURPRISES)):
        crawl(chance, layout, address, parsed, [6])
        html, url = reviews_page(chance, layout, address, 7, 2)
        read_both_ways(surprise(html), url, parsed)


def test_frames_that_never_come_again_are_not_taught(parsed):
    chance = random.Random(1)
    for number in range(1, 50):
        html, url = reviews_page(chance, "byline", "folder", 1, number)
        name = "".join(chance.choices("abcdef", k=12))
        assert not read_both_ways(html.replace("<aside>", f'<aside id="{name}">'), url, parsed)

    assert not any(each.startswith(b'["frame"') for each in templates.templates_of(SHOP).take_news())


def test_another_process_needs_only_its_first_checks(parsed):
    chance = random.Random(1)
    crawl(chance, "byline", "folder", parsed, range(5))
    lessons = templates.templates_of(SHOP).take_news()
    templates.forget()

    templates.templates_of(SHOP).adopt(lessons)

    assert crawl(chance, "byline", "folder", parsed, [8, 9]) == [False] * 4 + [True, True, True, False]
    assert not any(name in b"".join(lessons) for name in (b"Ada", b"Bruno", b"litres"))


def test_a_wrong_lesson_is_caught_and_the_fleet_is_told(parsed):
    chance = random.Random(1)
    crawl(chance, "byline", "folder", parsed, range(5))
    wrong = [each.replace(b"4.0", b"1.0") for each in templates.templates_of(SHOP).take_news()]
    templates.forget()
    templates.templates_of(SHOP).adopt(wrong)

    assert not any(crawl(chance, "byline", "folder", parsed, range(3)))

    told = templates.templates_of(SHOP).take_news()
    templates.forget()
    templates.templates_of(SHOP).adopt(wrong + told)
    assert not any(crawl(chance, "byline", "folder", parsed, range(3)))
    assert b'["frames refuted"]' in told
