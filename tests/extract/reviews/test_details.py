"""The variant, the votes and the photos of a review, and what only looks like them."""

import json

import pytest

from crawler.extract import extract_shop
from crawler.extract.page import Route
from crawler.extract.reviews.records import read_record
from crawler.extract.sources import read_route
from tests.extract.markup import SHOP, page
from tests.extract.reviews.reading import URL, block, fields, jsonld, reviews_on

RED = "Colour: Red | Size: 2 L"


def boxed(inside, box='class="review-text"'):
    return block(body="").replace('<p class="review-text"></p>', f"<div {box}>{inside}</div>")


@pytest.mark.parametrize("box", ['class="review-text"', 'itemprop="reviewBody"', 'class="x1"'])
@pytest.mark.parametrize(
    "inside",
    [
        f"<p>{RED}</p><p>Boils fast.</p><p>12 people found this helpful</p>",
        f"<span>{RED}</span> Boils fast. <small>12 people found this helpful</small>",
        f"<p>Verified purchase</p><p>{RED}</p><p>Boils fast.</p><p>Helpful votes: 12</p><p>Report</p>",
        f"{RED}<br>Boils fast.<br>12 of 15 people found this review helpful.",
        f'<div class="variant">{RED}</div><p>Boils fast.</p><div class="helpful">Helpful (12)</div>',
        "<p><b>Colour:</b> Red</p><p><b>Size:</b> 2 L</p><p>Boils fast.</p><button>Helpful · 12</button>",
    ],
)
def test_what_the_shop_adds_to_the_text_s_box_is_not_the_text(inside, box):
    found = reviews_on(boxed(inside, box))
    assert fields(found, "title", "body", "variant", "helpful") == [(None, "Boils fast.", RED, 12)]


@pytest.mark.parametrize(
    "text",
    [
        "Size: too small\nBoils fast.",
        "Pros: Fast\nCons: Loud",
        "Size: Perfect",
        "Colour: Red, as in the picture. Lovely.\nBoils fast.",
        "Boils fast.\n2 weeks in and it is very useful",
    ],
)
def test_what_the_author_wrote_stays_in_the_text(text):
    found = reviews_on(boxed(text.replace("\n", "<br>")))
    assert fields(found, "body", "variant", "helpful") == [(text, None, None)]


@pytest.mark.parametrize(
    ("more", "votes"),
    [
        ("<span>One person found this helpful</span>", 1),
        ("<span>1,204 people found this helpful</span>", 1204),
        ("<span>3 von 4 Kunden finden diese Bewertung hilfreich.</span>", 3),
        ("<div>Was this helpful? <button>Yes (7)</button><button>No (2)</button></div>", 7),
        ('<i class="upvote-count">(0)</i><i class="downvote-count">(2)</i>', 0),
        ("<button>Helpful</button><button>Not helpful (2)</button>", None),
        ("<button>Helpful</button><button>Comments (2)</button>", None),
    ],
)
def test_votes_are_those_for_the_review(more, votes):
    assert fields(reviews_on(block(more=more)), "body", "helpful") == [("Boils fast.", votes)]


@pytest.mark.parametrize(
    ("more", "paths"),
    [
        ('<div class="review-photos"><img src="/1.jpg"><img data-src="/2.jpg" src="/x.gif"></div>', [1, 2]),
        ('<a href="/1.jpg"><img src="/small/1.jpg"></a>', [1]),
        ('<img class="avatar photo" src="/1.jpg">', []),
        ('<a class="product-image" href="/p/blue-kettle"><img src="/1.jpg"></a>', []),
        ('<img src="/1.jpg">', []),
    ],
)
def test_photos_are_not_portraits_or_the_product_s(more, paths):
    assert reviews_on(block(more=more))[0].images == [f"https://shop.example/{n}.jpg" for n in paths]


def test_a_picture_that_opens_a_review_is_its_author_s_portrait():
    review = block().replace("<span", '<div class="review-image"><img src="/1.jpg"></div><span', 1)
    assert fields(reviews_on(review), "images") == [([],)]


def test_markup_adds_its_photos_to_the_visible_review():
    review = {"@type": "Review", "author": "Ada K.", "reviewBody": "Boils fast.", "image": "/1.jpg"}
    found = reviews_on(block() + jsonld({"@type": "Product", "name": "Blue Kettle", "review": [review]}))
    assert fields(found, "rating", "images") == [(4, ["https://shop.example/1.jpg"])]


@pytest.mark.parametrize(
    "row",
    [
        {"product_variant_title": "Red", "thumb_up": 3, "pictures_urls": [{"original": "//cdn.example/1"}]},
        {"variant": "Red", "votes_up": "3", "images_data": [{"original_url": "https://cdn.example/1"}]},
        {
            "productVariantName": "Red",
            "TotalPositiveFeedbackCount": 3,
            "media": [{"type": "video", "url": "/v"}, {"Sizes": {"normal": {"Url": "//cdn.example/1"}}}, 7],
        },
    ],
)
def test_data_gives_them_under_its_own_keys(row):
    found = read_record(row, URL, None)
    assert (found.variant, found.helpful, found.images) == ("Red", 3, ["https://cdn.example/1"])


@pytest.mark.parametrize(
    ("attributes", "stars", "rating"),
    [
        ('data-rating="2" data-rating-max="5" data-author-url="/u/7"', "", 2),
        ('data-rating="8" data-rating-max="10" data-rating-count="3"', "", 4),
        ("", '<i data-max-rating="5" data-rating="2" data-rating-max="5"></i>', 2),
        ("", '<i class="stars" data-max="10" data-value="8"></i>', 4),
        ("", '<x-icon class="icon-star"></x-icon> <span>5 out of 5</span>', 5),
        (
            "",
            '<div class="rating"><x-icon name="star"><svg class="icon-star"></svg></x-icon>5 out of 5</div>',
            5,
        ),
        ("", '<div><i class="fa fa-star"></i> 5 out of 5</div>', 5),
        (
            "",
            '<div><star-icon class="stars"><svg class="icon-star"></svg></star-icon></div><p>5 out of 5</p>',
            5,
        ),
    ],
)
def test_a_scale_an_address_and_an_ornament_are_no_values(attributes, stars, rating):
    review = f'<div class="review" {attributes}><b class="author">Ada</b><time>2024-03-05</time>{stars}'
    found = reviews_on(f'{review}<p class="review-text">Fine.</p></div>')
    assert fields(found, "author", "rating", "title", "body") == [("Ada", rating, None, "Fine.")]


def test_an_empty_panel_is_no_review():
    bars = "".join(f"<div><span>{n} stars ({10 * n}%)</span></div>" for n in range(1, 5))
    panel = f'<div class="goods-comment"><p class="name">Score</p>{bars}<p>No reviews yet</p></div>'
    assert reviews_on(panel) == []


def shop(names, reviews_of):
    body = "<h1>{}</h1><p>$40.00</p><button>Add to cart</button><h2>Reviews</h2>{}"
    pages = [
        (page(body.format(name, reviews_of(n)), title=name), f"{SHOP}/p/{n}", "product")
        for n, name in enumerate(names)
    ]
    return [[review.author for review in each.comments] for each in extract_shop(pages)]


def test_reviews_that_are_the_same_on_every_product_are_the_theme_s():
    samples = block("Emily S.", "This is the bag of my dreams.") + block("Hector G.", "Holds my snacks.")
    found = shop(["Kettle", "Toaster", "Teapot", "Whisk", "Ladle"], lambda n: samples + block() * (n == 1))
    assert found == [[], ["Ada K."], [], [], []]


def test_the_colours_of_one_product_may_share_their_reviews():
    names = [f"Classic Cotton Crew Shirt {colour}" for colour in ("Red", "Blue", "Grey", "Teal", "Sand")]
    assert shop(names, lambda n: block()) == [["Ada K."]] * 5


def test_a_plugin_s_name_does_not_make_a_product_s_reviews_the_site_s():
    reply = "<div class=response><p><b>Response from Kettle Co</b></p><p>Thank you.</p></div>"
    plugin = f'<div class="shortcode-site-reviews">{block(more=reply)}</div>'
    assert fields(reviews_on(f'<div id="reviews">{plugin}</div>'), "reply") == [("Thank you.",)]
    assert reviews_on(plugin) == []


@pytest.mark.parametrize("written", ["Tea &amp; cake", "Tea &amp;amp; cake", "Tea &amp;#038; cake"])
def test_markup_that_encodes_its_text_is_the_same_review(written):
    review = {"@type": "Review", "author": "Ada K.", "reviewBody": written}
    markup = jsonld({"@type": "Product", "name": "Blue Kettle", "review": [review]})
    assert fields(reviews_on(markup), "body") == [("Tea & cake",)]
    assert fields(reviews_on(block(body="Tea &amp; cake") + markup), "body") == [("Tea & cake",)]
    assert len(reviews_on(block(body="Tea &amp;amp; cake") + markup)) == 1


@pytest.mark.parametrize(
    ("source", "answer"),
    [
        (
            "stamped",
            {"data": [{"id": 1, "reviewRating": 4, "reviewVotesUp": 3, "reviewUserPhotos": "1.jpg"}]},
        ),
        (
            "yotpo",
            {"response": {"reviews": [{"id": 1, "score": 4, "votes_up": 3, "images_data": ["/1.jpg"]}]}},
        ),
        (
            "okendo",
            {"reviews": [{"reviewId": 1, "rating": 4, "helpfulCount": 3, "media": [{"url": "/1.jpg"}]}]},
        ),
        (
            "powerreviews",
            {
                "results": [
                    {
                        "reviews": [
                            {
                                "review_id": 1,
                                "details": {},
                                "metrics": {"helpful_votes": 3},
                                "media": [{"uri": "/1.jpg"}],
                            }
                        ]
                    }
                ]
            },
        ),
    ],
)
def test_widgets_give_votes_and_photos(source, answer):
    (found,) = read_route(Route(source, URL), json.dumps(answer), URL).comments
    assert (found.helpful, [url.rpartition("/")[2] for url in found.images]) == (3, ["1.jpg"])
