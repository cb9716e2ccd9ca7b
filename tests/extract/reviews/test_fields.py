import pytest

from tests.extract.reviews.reading import block, fields, reviews_on

LIKE = '<i class="icon-star"></i>' * 5
FULL, EMPTY = '<i class="fa fa-star"></i>', '<i class="fa fa-star-o"></i>'
STACKED = f'<span class="stack">{FULL}{EMPTY}</span>' * 2 + f'<span class="stack">{EMPTY}</span>' * 3
RADIOS = "".join(f'<input type="radio" value="{n}" {"checked" * (n == 2)}>' for n in range(5, 0, -1))
CRITERION = '<tr><th>{}</th><td><div class="rating" style="width: {}%"></div></td></tr>'


@pytest.mark.parametrize(
    ("widget", "rating"),
    [
        ('<span class="stars">★★★☆☆</span>', 3),
        ('<span class="stars">⭐⭐</span>', 2),
        ('<span class="stars">★★★<span class="off">★★</span></span>', 3),
        ('<span class="stars">' + '<b class="on">★</b>' * 2 + "<b>★</b>" * 3 + "</span>", 2),
        ('<span class="stars">★★★★★<span style="width: 60%">★★★★★</span></span>', 3),
        ('<span class="rating">8/10</span>', 4),
        ('<span class="rating">4,5</span>', 4.5),
        ('<span class="rating" data-score="2"></span>', 2),
        ('<span class="a-icon a-star-4-5"></span>', 4.5),
        ('<img class="rating" src="/img/stars_3.png">', 3),
        ('<meter value="2" max="5"></meter>', 2),
        ('<span class="stars"><i class="fa fa-star"></i></span>', 1),
        ('<span class="stars">' + '<i class="fa fa-star"></i>' * 3 + "</span>", 3),
        ('<i class="star full"></i>' * 3 + '<i class="star half"></i><i class="star"></i>', 3.5),
        ("".join(f'<i class="star {"lit" * (n < 3)}" data-value="{n}"></i>' for n in range(1, 6)), 2),
        ('<span class="stars">' + '<i class="star-empty"></i>' * 5 + "</span>", None),
        ('<span class="rating">17</span>', None),
        (f'<p class="star-rating Two">{LIKE}</p>', 2),
        (f'<p class="rating r3"><span>{LIKE}</span></p>', 3),
        (f'<p class="stars four-half">{LIKE}</p>', 4.5),
        (f'<div class="one">{LIKE}</div>', 1),
        (f'<p class="rating grp-2">{LIKE}</p>', None),
        (f'<p class="star-rating Zwei">{LIKE}</p>', None),
        (f'<p class="stars stars--poor">{LIKE}</p>', None),
        (f'<p class="stars Drei">{FULL * 5}</p>', None),
        ('<p class="stars theme">' + '<i class="star filled"></i>' * 5 + "</p>", 5),
        (f'<p class="star-rating clearfix">{LIKE}</p>', 5),
        (f'<p class="rating mb-2">{LIKE}</p>', 5),
        (f'<div class="four columns">{LIKE}</div>', 5),
        (STACKED, 2),
        (f'<div class="rating">{STACKED}</div>', 2),
        (f'<img src="/me.png">{FULL * 3}{EMPTY * 2}', 3),
        (f'<span class="stars">{EMPTY * 4}{FULL}</span>', 1),
        ('<i class="glyph">star</i>' * 4 + '<i class="glyph">star_border</i>', 4),
        (f'<span class="stars">{RADIOS}</span>', 2),
        ('<img src="/images/stars_4.gif">', 4),
        (f"<table>{CRITERION.format('Price', 40)}{CRITERION.format('Quality', 100)}</table>", 3.5),
        ("".join(f'<img src="/photos/{n}.jpg">' for n in range(5)), None),
    ],
)
def test_a_rating_is_read_however_it_is_drawn(widget, rating):
    review = f'<div class="review"><b class="author">Ada</b><time>2024-03-05</time>{widget}<p>Fine.</p></div>'
    assert fields(reviews_on(review), "rating", "body") == [(rating, "Fine.")]


@pytest.mark.parametrize(
    "reply",
    [
        '<div class="shop-reply"><b>Response from Kettle Co:</b> <p>Sorry, Ada.</p></div>',
        '<div class="review-response"><h5>Kettle Co</h5><time>2024-04-01</time><p>Sorry, Ada.</p></div>',
        '<ul class="children"><li class="comment"><b class="author">Kettle Co</b><time>2024-04-01</time>'
        '<div class="description"><p>Sorry, Ada.</p></div></li></ul>',
        '<ul><li class="review"><b class="author">Kettle Co</b><time>2024-04-01</time>'
        "<p>Sorry, Ada.</p></li></ul>",
        "<p><strong>Antwort des Händlers:</strong> Sorry, Ada.</p>",
        "<div><h5>Shop reply</h5><p>Sorry, Ada.</p></div>",
        '<blockquote class="review-item-comment">Our feedback: Sorry, Ada.</blockquote>',
        "<blockquote>Sorry, Ada.</blockquote>",
        '<div itemprop="comment" itemscope><span itemprop="text">Sorry, Ada.</span></div>',
    ],
)
def test_the_shops_reply_belongs_to_its_review_and_is_not_one(reply):
    found = reviews_on(block(more=reply) + block("Bo", "Loud."))
    assert fields(found, "author", "body", "published", "reply") == [
        ("Ada K.", "Boils fast.", "2024-03-05", "Sorry, Ada."),
        ("Bo", "Loud.", "2024-03-05", None),
    ]


def test_a_reply_may_follow_its_review_as_a_sibling():
    reply = '<div class="review reply"><b class="author">Shop</b><time>2024-04-01</time><p>Thanks!</p></div>'
    assert fields(reviews_on(block() + reply + block("Bo")), "author", "reply") == [
        ("Ada K.", "Thanks!"),
        ("Bo", None),
    ]


def test_replies_are_no_reviews_even_when_their_parts_are_named_alike():
    entry = '<div class="comment-container"><b class="author">{}</b><time>2024-03-05</time>{}<p>{}</p></div>'
    review, reply = entry.format("Ada", "<span>★★☆☆☆</span>", "Loud."), entry.format("Shop", "", "Sorry.")
    replies = f'<ul class="children"><li class="comment">{reply}</li><li class="comment">{reply}</li></ul>'
    found = reviews_on(f'<ol><li class="review">{review}{replies}</li></ol>')
    assert [(each.author, each.body, each.reply[:6]) for each in found] == [("Ada", "Loud.", "Sorry.")]


@pytest.mark.parametrize(
    "byline",
    [
        '<span class="user"><label>From:</label> <span>Ada K.</span></span><time>2024-03-05</time>',
        '<div class="author"><span>Grade</span> <b>Ada K.</b><br><em>2024-03-05</em></div>',
        '<p itemprop="author">Posted by Ada K. on 5th Mar 2024</p>',
        '<span class="name">Ada K. さん</span><time>2024-03-05</time>',
        "<div><span>AK</span></div><h5>Ada K. <small>2024-03-05</small></h5>",
    ],
)
def test_the_author_is_the_name_alone(byline):
    found = reviews_on(f'<div class="review">{byline}<span class="stars">★★★★☆</span><p>Fine.</p></div>')
    assert fields(found, "author", "published", "title", "body") == [("Ada K.", "2024-03-05", None, "Fine.")]


def test_a_link_for_replying_is_no_reply():
    assert reviews_on(block(more='<div class="reply"><a href="#r">Reply</a></div>'))[0].reply is None


@pytest.mark.parametrize(
    ("badge", "verified"),
    [
        ("<span>Verified purchase</span>", True),
        ("<em>(Achat vérifié)</em>", True),
        ('<i class="icon-verified"></i>', True),
        ("<span>Nicht verifizierter Kauf</span>", False),
        ('<span class="verified">Unverified</span>', False),
        ('<span class="verified" hidden>Verified</span>', None),
        ('<div class="review-verify"> </div>', None),
        ("", None),
    ],
)
def test_verified_is_what_the_page_says(badge, verified):
    assert reviews_on(block(more=badge))[0].verified is verified


def test_words_of_the_text_are_not_taken_for_other_fields():
    text = "I verified it on 3 May 2020: 2/5 stars"
    assert fields(reviews_on(block(body=text)), "body", "rating", "published", "verified") == [
        (text, 4, "2024-03-05", None)
    ]


def test_paragraphs_are_kept_and_controls_are_dropped():
    text = (
        '<p>One <b>bold</b> <i>word</i>.</p><p>Two<br>three <a href="#">Read more</a></p><script>x</script>'
    )
    review = block(body="").replace('<p class="review-text"></p>', f'<div class="review-text">{text}</div>')
    assert reviews_on(review)[0].body == "One bold word.\nTwo\nthree"


def test_a_lone_review_needs_neither_text_nor_a_rating():
    assert fields(reviews_on(block(body="")), "author", "rating") == [("Ada K.", 4)]
    unrated = '<div class="review"><b class="author">Bo</b><p>Loud.</p></div>'
    assert fields(reviews_on(unrated), "author", "body") == [("Bo", "Loud.")]


def test_a_rating_with_no_text_is_a_review():
    assert fields(reviews_on(block() + block("Bo", "", 2)), "rating", "body") == [
        (4, "Boils fast."),
        (2, None),
    ]


@pytest.mark.parametrize(
    ("attribute", "values", "expected"),
    [
        ("data-review-id", ["501", "502", "503"], ["501", "502", "503"]),
        ("id", ["li-comment-88", "li-comment-97"], ["88", "97"]),
        ("id", ["review-1", "review-2", "review-3"], [None] * 3),
        ("id", ["review-1021", "review-1022"], [None] * 2),
        ("id", ["review-11"], [None]),
        ("data-review-id", ["p7-0", "p7-1"], [None] * 2),
        ("data-id", ["9001", "9001"], [None] * 2),
        ("id", ["slide-7", "slide-19"], [None] * 2),
    ],
)
def test_an_id_is_kept_only_if_it_cannot_be_a_position(attribute, values, expected):
    found = reviews_on("".join(block(attributes=f'{attribute}="{value}"') for value in values))
    assert [each.review_id for each in found] == expected


@pytest.mark.parametrize(
    ("url", "other", "expected"),
    [
        ("https://shop.example/p/a", "25/03/2024", "2024-03-04"),
        ("https://shop.example.co.uk/p/a", "03/25/2024", "2024-04-03"),
        ("https://shop.example.co.uk/p/a", "01/02/2024", "2024-03-04"),
        ("https://shop.example/en-gb/a", "01/02/2024", "2024-03-04"),
        ("https://shop.example/p/a", "01/02/2024", "2024-04-03"),
    ],
)
def test_other_dates_and_then_the_domain_settle_day_and_month(url, other, expected):
    assert reviews_on(block(date="04/03/2024") + block(date=other), url=url)[0].published == expected


@pytest.mark.parametrize("state", ["is-answer", "is--reply", "review--response"])
def test_an_entry_whose_state_says_so_is_the_reply_to_the_review_before_it(state):
    answer = f'<div class="review {state}"><b>Staff</b><i>–</i><time>2024-04-01</time><p>Sorry.</p></div>'
    answered = block().replace('"review"', '"review has--answer"')
    found = reviews_on(answered + answer + block("Bo L.", "Loud."))
    assert fields(found, "author", "reply") == [("Ada K.", "Sorry."), ("Bo L.", None)]


def test_entries_within_an_unrated_review_are_replies_to_it():
    entry = (
        '<div class="comment"><b class="author">{}</b><time>{}</time><p class="comment-text">{}</p>{}</div>'
    )
    replies = entry.format("Staff", "2024-04-01", "Sorry.", "") + entry.format("Ada", "2024-04-02", "Ta.", "")
    both = entry.format("Ada", "2024-03-05", "It leaks.", replies) + entry.format(
        "Bo", "2024-03-06", "Loud.", ""
    )
    assert fields(reviews_on(both), "author", "body", "reply") == [
        ("Ada", "It leaks.", "Sorry."),
        ("Bo", "Loud.", None),
    ]


def test_an_indented_entry_is_the_reply_to_the_review_before_it():
    found = reviews_on(
        f'{block()}<div class="indented">{block("Staff", "Sorry.")}</div>{block("Bo L.", "Loud.")}'
    )
    assert fields(found, "author", "reply") == [("Ada K.", "Sorry."), ("Bo L.", None)]


def test_a_reply_that_a_pager_has_parted_from_its_review_is_no_review():
    found = reviews_on(f'<div class="indented">{block("Staff", "Sorry.")}</div>{block()}')
    assert fields(found, "author") == [("Ada K.",)]
