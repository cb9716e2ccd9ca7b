import pytest

from crawler.extract.page import Route
from crawler.extract.sources import read_route
from tests.extract.reviews.reading import URL, block, page, reviews_on

WHOLE = "It boils a full litre in under three minutes & the handle stays cool."
CUT = "It boils a full litre in under thr..."


@pytest.mark.parametrize(
    ("body", "link", "address"),
    [
        (CUT, '<a href="/r/7">Read more</a>', "/r/7"),
        (f'{CUT} <a href="/r/7">more</a>', "", "/r/7"),
        (CUT, '<a href="/info.php?reviews_id=7"><img src="b.gif"></a>', "/info.php?reviews_id=7"),
        (WHOLE, '<a href="/r/7">Read more</a>', None),
        (CUT, '<a href="#r7">Read more</a>', None),
        (CUT, '<a href="/people/7">Ada</a>', None),
        (CUT, '<a href="/review/7/report">Hide</a><a href="/review/7?like=1">+1</a>', None),
        (CUT, '<a href="/review/7/yes">Yes</a><a href="/rate.php?review_id=7&up=1">▲</a>', None),
    ],
)
def test_a_cut_text_knows_where_the_whole_is(body, link, address):
    (review,) = reviews_on(block(body=body, more=link))
    assert getattr(review.body, "url", None) == (address and f"https://shop.example{address}")


def test_a_link_that_reviews_share_is_no_reviews_own():
    link = '<a href="/p/blue-kettle/reviews#{}">Read more</a>'
    found = reviews_on(block(body=CUT, more=link.format(1)) + block("Bo", CUT, more=link.format(2)))
    assert [type(each.body) for each in found] == [str, str]


@pytest.mark.parametrize(
    ("shown", "whole"),
    [
        (block(body=WHOLE), WHOLE),
        (f"<h2>By Ada</h2><div><p>{WHOLE}</p><p>Buy <b>it</b>.</p></div>", f"{WHOLE}\nBuy it."),
    ],
)
def test_the_whole_text_is_told_from_what_stands_beside_it(shown, whole):
    beside = f"<aside>{block('Bo', 'Another review, which is a good deal longer. ' * 5)}<a>{CUT}</a></aside>"
    answer = read_route(Route(f"whole:{CUT}", URL), page(beside + shown), URL)
    assert [each.body for each in answer.comments] == [whole]
