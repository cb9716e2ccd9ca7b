"""Which things on a page are its product's reviews, and how many of them there are."""

import json
from html import escape

import pytest

from tests.extract.reviews.reading import block, fields, jsonld, reviews_on

LONG = "It boils a full litre in under three minutes and the handle stays cool."
CARD = '<li><a href="/p/{0}">Kettle {0}</a><span>★★★★☆</span><p>A fine kettle.</p><span>$19.99</span></li>'
PLAIN = "<div><b>Cy D.</b><span>★★★★★</span><time>2024-01-02</time><p>Fast delivery.</p></div>"


def data(author="Ada K.", body="Boils fast.", stars=4, **more):
    return {
        "@type": "Review",
        "author": {"name": author},
        "reviewBody": body,
        "reviewRating": {"ratingValue": stars},
        **more,
    }


def product(*reviews, **more):
    return {"@type": "Product", "name": "Blue Kettle", "review": list(reviews), **more}


def state(value):
    return f"<script>window.__STATE__ = {json.dumps(value)};</script>"


@pytest.mark.parametrize(
    "other",
    [
        f'<section class="testimonials">{block("Cy") * 2}</section>',
        f"<section><h2>Testimonials</h2>{PLAIN * 2}</section>",
        f"<section><h2>Questions &amp; answers</h2><div>{PLAIN * 2}</div></section>",
        f"<section><h2>Reviews of other products</h2>{block('Cy') * 2}</section>",
        f'<div id="product-questions">{block("Cy")}</div>',
        f'<div class="related-products">{block("Cy")}</div>',
        f"<footer>{block('Cy')}</footer>",
        block("Cy", attributes='data-product-url="/p/red-toaster"'),
        block("Cy", more='<a class="review-product" href="/p/red-toaster">Red Toaster</a>'),
        f"<h2>Best reviews</h2><ul>{CARD.format(1)}{CARD.format(2)}</ul>",
        '<div class="review"><form><label>Name</label><span class="stars">★★★★★</span>'
        "<textarea>Hi</textarea></form></div>",
        '<div class="reviews">'
        + "".join(
            f'<div class="review-row"><span>{n} stars</span><span>{n}0%</span></div>' for n in range(1, 6)
        )
        + "</div>",
        '<div class="product-review"><span class="stars">4.3 out of 5</span><p>Based on 12 reviews</p></div>',
        "<section><h2>Reviews</h2><p>No reviews yet. Be the first!</p><p>Updated 5 March 2024</p></section>",
        jsonld({"@type": "Organization", "name": "Shop", "review": [data("Cy")]}),
        jsonld(product(isRelatedTo=product(data("Cy"), name="Red Toaster"))),
        jsonld(data("Cy", itemReviewed={"@type": "Product", "name": "Red Toaster", "url": "/p/red-toaster"})),
        state({"relatedProducts": [{"reviews": [{"author": "Cy", "rating": 5, "text": "Toasts."}]}]}),
        state(
            {
                "products": [
                    {"slug": "red-toaster", "reviews": [{"author": "Cy", "rating": 5, "text": "Toasts."}]},
                    {"slug": "blue-kettle"},
                ]
            }
        ),
    ],
    ids=range(19),
)
def test_what_only_looks_like_a_review_is_none(other):
    assert reviews_on(other) == []
    assert fields(reviews_on(f"<div>{block()}</div><div>{other}</div>"), "author") == [("Ada K.",)]


def test_reviews_may_follow_related_products_with_no_heading_of_their_own():
    related = f"<h2>Related products</h2><ul>{CARD.format(1)}</ul>"
    assert len(reviews_on(f'{related}<div class="review-list">{block()}{block("Bo")}</div>')) == 2


def test_a_review_may_be_named_as_recommending():
    assert len(reviews_on(block().replace('"review"', '"review recommended is-question"'))) == 1


def test_reviews_may_follow_questions_in_one_section():
    assert len(reviews_on(f"<div><h2>Questions</h2>{PLAIN}<h2>Reviews</h2>{block()}</div>")) == 1


def test_a_review_in_data_and_on_the_page_is_one_with_the_fields_of_both():
    shown = block(date="5 March 2024", more="<span>Verified purchase</span>")
    found = reviews_on(shown + jsonld(product(data(name="Quick", datePublished="2024-03-05T10:00:00Z"))))
    assert fields(found, "title", "published", "verified") == [("Quick", "2024-03-05T10:00:00+00:00", True)]


def test_the_name_is_the_one_shown_and_the_text_is_the_whole_one():
    found = reviews_on(block(body=LONG[:60] + "…") + jsonld(product(data("Ada Kowalska", LONG))))
    assert fields(found, "author", "body") == [("Ada K.", LONG)]


@pytest.mark.parametrize("authors", [("Ada", "Bo"), ("Anonymous", "Anonymous")])
def test_two_people_who_both_wrote_great_are_two(authors):
    shown = "".join(block(author, "Great") for author in authors)
    assert len(reviews_on(shown + jsonld(product(*(data(author, "Great") for author in authors))))) == 2


@pytest.mark.parametrize(
    "text", ["<b>Loud</b> <script>alert(1)</script>", "<img src=x> a < b", "<i>Good</i>"]
)
@pytest.mark.parametrize("in_data", [str, escape])
def test_a_review_that_holds_html_is_one_and_keeps_it_as_text(text, in_data):
    author = "<b>Eve</b> <svg onload=x>"
    found = reviews_on(
        block(escape(author), escape(text)) + jsonld(product(data(in_data(author), in_data(text))))
    )
    assert fields(found, "author", "body") == [(author, text)]


@pytest.mark.parametrize("text", [LONG, '"'])
def test_the_page_overrules_data_that_its_theme_got_wrong(text):
    wrong = data(body=text, stars=5, datePublished="2025-12-30")
    found = reviews_on(block(body=LONG, stars=2, date="30 Dec 2024") + jsonld(product(wrong)))
    assert fields(found, "rating", "body", "published") == [(2, LONG, "2024-12-30")]


def test_long_lists_in_opposite_orders_are_merged():
    names = [f"Ada {number}" for number in range(400)]
    found = reviews_on("".join(map(block, names)) + jsonld(product(*map(data, reversed(names)))))
    assert [each.author for each in found] == names


def test_a_review_that_is_only_in_the_data_is_not_taken_for_anothers():
    found = reviews_on(block("Ada", LONG) + jsonld(product(data("Bo", LONG), data("Al", LONG))))
    assert fields(found, "author") == [("Ada",), ("Bo",), ("Al",)]


def test_a_review_that_is_shown_twice_is_one():
    assert len(reviews_on(f"<aside>{block(body=LONG)}</aside>{block(body=LONG)}{block('Bo')}")) == 2


def test_reviews_beside_the_marked_ones_are_read_too():
    marked = block(attributes='itemscope itemtype="https://schema.org/Review"')
    assert len(reviews_on(f"<div>{marked}{marked.replace('Ada', 'Al')}{block('Bo')}</div>")) == 3


def test_reviews_are_read_from_a_scripts_state():
    row = {
        "id": 981,
        "user": {"displayName": "Ada K.", "email": "ada@example.com"},
        "rating": 4,
        "headline": "Quick",
        "comment": "<p>Boils</p><p>fast.</p>",
        "created_at": 1709632800,
        "isVerified": True,
        "reply": {"text": "Thanks!"},
    }
    found = reviews_on(state({"product": {"reviews": {"edges": [{"node": row}]}}}))
    assert fields(
        found, "review_id", "author", "rating", "title", "body", "published", "verified", "reply"
    ) == [("981", "Ada K.", 4, "Quick", "Boils\nfast.", "2024-03-05T10:00:00+00:00", True, "Thanks!")]


def test_a_box_of_recent_comments_on_other_pages_holds_no_review():
    entry = (
        '<a class="comment-author" href="https://ada.example/">Ada</a> on <a href="/news#c1">Our new shop</a>'
    )
    assert (
        reviews_on(f'<aside><h2>Recent comments</h2><ol><li class="comment">{entry}</li></ol></aside>') == []
    )
