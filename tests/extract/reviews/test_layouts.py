"""The same three reviews, in the many ways that shops lay them out."""

from datetime import date

import pytest
from selectolax.lexbor import LexborHTMLParser

from crawler.extract.page import Route
from crawler.extract.reviews.lines import lines_of
from crawler.extract.sources import read_route
from tests.extract.reviews.reading import URL, block, fields, jsonld, page, reviews_on

REVIEWS = [
    (
        "Ada K.",
        4,
        "Does the job",
        "Boils a litre in three minutes & pours without a drip.",
        date(2024, 3, 25),
    ),
    ("Bruno Silva", 1, "Leaks", "Arrived 2 days ago", date(2023, 11, 2)),
    ("tea_fan_77", 5, "Five stars", "Great", date(2022, 1, 9)),
]
GERMAN = {1: "Januar", 3: "März", 11: "November"}
FRENCH = {1: "janvier", 3: "mars", 11: "novembre"}
POLISH = {1: "stycznia", 3: "marca", 11: "listopada"}

# Each is a language, what stands around the list, and one review.
LAYOUTS = {
    "microdata": (
        "en",
        "<div>{}</div>",
        """<div itemprop=review itemscope itemtype="https://schema.org/Review"><b itemprop=name>{title}</b>
        <span itemprop=author itemscope><span itemprop=name>{author}</span></span>
        <div itemprop=reviewRating itemscope><meta itemprop=ratingValue content={tenths}>
        <meta itemprop=bestRating content=10></div><meta itemprop=datePublished content={day}>
        <div itemprop=reviewBody>{body}</div></div>""",
    ),
    "microdata with no type": (
        "en",
        "<div>{}</div>",
        """<div itemprop=review itemscope><b itemprop=name>{title}</b><i itemprop=author>{author}</i>
        <span itemprop=ratingValue>{stars}</span><meta itemprop=datePublished content={day}>
        <div itemprop=reviewBody>{body}</div></div>""",
    ),
    "rdfa": (
        "en",
        '<div vocab="https://schema.org/">{}</div>',
        """<div property=review typeof=Review><b property=name>{title}</b><i property=author>{author}</i>
        <div property=reviewRating typeof=Rating><span property=ratingValue>{stars}</span></div>
        <meta property=datePublished content={day}><div property=reviewBody>{body}</div></div>""",
    ),
    "css modules": (
        "en",
        "<div>{}</div>",
        """<div class=ReviewCard_root__x7Gq2>
        <div class=ReviewCard_stars__9aKd1 style="--rating: {stars}"></div>
        <div class=ReviewCard_title__Qw3rT>{title}</div><div class=ReviewCard_body__1pLm0>{body}</div>
        <div class=ReviewCard_author__Zx81k>{author}</div>
        <div class=ReviewCard_date__b6Hh2>{english}</div></div>""",
    ),
    "bootstrap cards": (
        "en",
        "<h2>Customer reviews</h2><div class=row>{}</div>",
        """<div class=col-md-6><div class="card mb-3"><div class=card-body><h5 class=card-title>{title}</h5>
        <div class=text-warning>{awesome}</div><p class=card-text>{body}</p>
        <footer class="blockquote-footer">{author}, <small class=text-muted>{english}</small></footer>
        </div></div></div>""",
    ),
    "tailwind": (
        "en",
        "<section><h2>Reviews</h2><div class='mt-6 space-y-10'>{}</div></section>",
        """<div class="py-6 lg:grid"><div class="flex items-center">{svgs}</div>
        <h3 class="text-sm font-medium">{title}</h3><div class="mt-3 text-sm text-gray-500">
        <p>{body}</p></div>
        <div class="mt-6 flex text-sm"><p class="font-medium text-gray-900">{author}</p>
        <time datetime={day} class=ml-4>{english}</time></div></div>""",
    ),
    "bare tags": (
        "en",
        "<h2>Reviews</h2><ul>{}</ul>",
        "<li><b>{author}</b> <span>{glyphs}</span> <small>{english}</small><h4>{title}</h4>"
        "<p>{body}</p></li>",
    ),
    "bare tags with no heading": (
        "en",
        "<div>{}</div>",
        "<div><span>{glyphs}</span><h4>{title}</h4><p>{body}</p><p>by {author} on {english}</p></div>",
    ),
    "hashed classes": (
        "en",
        "<div class=k1><div class=k2><h2>What buyers think: reviews</h2></div><div class=k3>{}</div></div>",
        """<div class=a1><div class=a2>{author}</div><div class=a3>{stars}/5</div>
        <div class=a4>{english}</div>
        <div class=a5>{title}</div><div class=a6>{body}</div><div class=a7><a href=#>Report</a>
        </div></div>""",
    ),
    "a table": (
        "en",
        "<div id=reviews><table><tr><th>Name</th><th>Rating</th></tr>{}</table></div>",
        """<tr><td>{author}</td><td><img src=s.gif alt="{stars} stars"></td><td>{day}</td>
        <td><strong>{title}</strong><p>{body}</p></td></tr>""",
    ),
    "line breaks": (
        "en",
        "<h3>Reviews</h3><div>{}</div>",
        "<p>{glyphs} <b>{title}</b><br>{body}<br><i>— {author}, {english}</i></p>",
    ),
    "quotations": (
        "en",
        "<h3>Reviews</h3>{}",
        """<blockquote><h4>{title}</h4><p>Rating: {stars} out of 5</p><p>{body}</p>
        <footer><cite>{author}</cite>, {english}</footer></blockquote>""",
    ),
    "german": (
        "de",
        "<h2>Kundenmeinungen</h2><div>{}</div>",
        """<article><header><h3>{title}</h3><span>{stars},0 von 5 Sternen</span></header>
        <p>Von {author} am {german}</p><p>{body}</p><p>War diese Bewertung hilfreich?</p></article>""",
    ),
    "german names": (
        "de",
        "<div>{}</div>",
        """<div class=bewertung><div class="sterne sterne-{stars}"></div><div class=titel>{title}</div>
        <div class=text>{body}</div><span class=autor>{author}</span>
        <span class=datum>{day:%d.%m.%Y}</span></div>""",
    ),
    "french": (
        "fr",
        "<h2>Avis clients</h2><div>{}</div>",
        """<div><div>Note : {stars}/5</div><strong>{title}</strong><div>{body}</div>
        <div>Par {author}, le {french}</div></div>""",
    ),
    "spanish": (
        "es",
        "<h2>Opiniones</h2><ol>{}</ol>",
        """<li><h4>{title}</h4><div title="{stars} de 5 estrellas"></div>
        <div>{author} | {day:%d/%m/%Y}</div><div>{body}</div></li>""",
    ),
    "polish": (
        "pl",
        "<div>{}</div>",
        """<div class=opinia><div class=ocena><span style="width:{percent}%"></span></div><h4>{title}</h4>
        <p>{body}</p><span>{author}</span> <span>{polish}</span></div>""",
    ),
    "japanese": (
        "ja",
        "<h2>レビュー</h2><ul>{}</ul>",
        """<li><span>5つ星のうち{stars}.0</span><h4>{title}</h4><span>{author}</span>
        <span>{day.year}年{day.month}月{day.day}日</span><p>{body}</p></li>""",
    ),
    "terms and definitions": (
        "en",
        "<div id=reviews><h2>Reviews</h2><dl>{}</dl></div>",
        "<dt><a href=#>{title}</a></dt><dd>{body}<div>{glyphs}</div>"
        "<small>Review by {author} ({english})</small></dd>",
    ),
    "a flat run": (
        "en",
        "<div id=reviews><h2>Reviews</h2>{}</div>",
        "<h4>{title}</h4><p>{glyphs} by {author} on {english}</p><p>{body}</p><hr>",
    ),
    "two rows each": (
        "en",
        "<div id=reviews><p>Showing 1 to 3 of 3 reviews</p><table>{}</table></div>",
        """<tr><td><b>{author}</b></td><td>{english}</td><td><img src=stars_{stars}.gif></td></tr>
        <tr><td><h4>{title}</h4><p>{body}</p></td></tr>""",
    ),
    "the title within the stars": (
        "en",
        "<div>{}</div>",
        """<article class=review><h3 class="star-rating r{stars}"><span><i class=star></i><i class=star></i>
        <i class=star></i><i class=star></i><i class=star></i></span> <a href=#>{title}</a></h3><p>{body}</p>
        <p><small>Reviewed by <b>{author}</b> on {english}</small></p></article>""",
    ),
    "a name on one part": (
        "en",
        "<div id=reviews>{}</div>",
        """<div class=panel><div><h3>{title}</h3><div>{awesome}</div></div>
        <div class=review_row><blockquote>{body}<cite>{author} ({english})</cite></blockquote></div></div>""",
    ),
    "a list beside a form with stars": (
        "en",
        "<div><div><h2>Reviews</h2><dl>{}</dl></div><div><form><i class=stars></i></form></div></div>",
        """<dt>{title}</dt><dd>{body}<div class=rating style="width: {percent}%"></div>
        <span>Review by {author} ({english})</span></dd>""",
    ),
    "a wrapper named like the text": (
        "en",
        "<div>{}</div>",
        """<div class=review-item><div class=avatar>AK</div><div class=review-content>
        <div class=review-header>
        <strong>{author}</strong><span class="rating rating-{stars}0"></span><span>{english}</span></div>
        <h4>{title}</h4><p>{body}</p><button>Helpful (3)</button></div></div>""",
    ),
}


def written(template, author, stars, title, body, day):
    return template.format(
        author=author,
        stars=stars,
        title=title,
        body=body.replace("&", "&amp;"),
        day=day,
        tenths=2 * stars,
        percent=20 * stars,
        glyphs="★" * stars + "☆" * (5 - stars),
        awesome='<i class="fas fa-star"></i>' * stars + '<i class="far fa-star"></i>' * (5 - stars),
        svgs='<svg class="text-yellow-400"><path/></svg>' * stars
        + '<svg class="text-gray-200"><path/></svg>' * (5 - stars),
        english=f"{day:%B} {day.day}, {day.year}",
        german=f"{day.day}. {GERMAN[day.month]} {day.year}",
        french=f"{day.day} {FRENCH[day.month]} {day.year}",
        polish=f"{day.day} {POLISH[day.month]} {day.year}",
    )


def check(layout, reviews):
    language, frame, template = LAYOUTS[layout]
    found = reviews_on(frame.format("".join(written(template, *review) for review in reviews)), language)
    expected = [(*review[:4], review[4].isoformat()) for review in reviews]
    assert fields(found, "author", "rating", "title", "body", "published") == expected


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_field_of_a_list_is_read(layout):
    check(layout, REVIEWS)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_two_reviews_on_a_page_that_was_fetched_for_them_are_two(layout):
    language, frame, template = LAYOUTS[layout]
    body = frame.format("".join(written(template, *review) for review in REVIEWS[:2]))
    found = read_route(Route("html", URL), page(body, language), URL).comments
    assert fields(found, "author", "rating", "title", "body") == [review[:4] for review in REVIEWS[:2]]


@pytest.mark.parametrize("layout", sorted(LAYOUTS.keys() - {"bare tags with no heading"}))
def test_a_single_review_is_read(layout):
    check(layout, REVIEWS[:1])


@pytest.mark.parametrize("count", [1, 3])
def test_a_heading_that_holds_the_date_names_the_author(count):
    comment = """<div class="comment media"><div class="media-body">
    <h4 class="media-heading">{} <small class="timespan">2024-03-05</small></h4><p>Great</p>
    <a href="#c">Link</a> | <a class="reply" href="#r">Reply</a></div></div>"""
    names = ["Ada", "Bruno Silva", "tea_fan_77"][:count]

    found = reviews_on(f"<div><h3>Comments</h3>{''.join(map(comment.format, names))}</div>")

    assert fields(found, "author", "title", "body") == [(name, None, "Great") for name in names]


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize(
    ("headings", "field"), [("Bruno Silva|ada|Cy D.", "author"), ("Not for me|It leaks|Good", "title")]
)
def test_headings_are_authors_if_they_look_so_and_nobody_else_is_named(headings, field, count):
    headings = headings.split("|")[:count]
    cards = "".join(
        f"<div><h5>{each}</h5><i>★★★☆☆</i><h6>2024-03-05</h6><p>Great</p></div>" for each in headings
    )
    found = reviews_on(f"<div><h2>Reviews</h2><div>{cards}</div></div>")
    assert fields(found, field, "body") == [(each, "Great") for each in headings]


@pytest.mark.parametrize("layout", ["microdata", "css modules", "bare tags"])
def test_a_list_of_thousands_is_read_to_its_end(layout):
    language, frame, template = LAYOUTS[layout]
    found = reviews_on(frame.format(written(template, *REVIEWS[2]) * 5100), language)
    assert len(found) == 5100


def test_a_lone_review_takes_nothing_from_the_section_around_it():
    review = "<li><h5>Ada Young <small>2024-03-05</small></h5><i>★★★★☆</i><p>It boils in no time.</p></li>"
    section = f"<div><h4>What buyers think</h4><ul>{review}</ul><div><b>Your Name</b><input></div></div>"
    html = page(f"<div><div><i class=stars></i></div>{section}</div>")
    found = read_route(Route("html", URL), html, URL).comments
    assert fields(found, "author", "title", "body") == [("Ada Young", None, "It boils in no time.")]


def test_two_reviews_of_one_day_are_two_and_a_review_with_its_pop_up_is_one():
    review = "<li><h5>{} <small>2024-03-05</small></h5><i>★★★★☆</i><p>{}</p></li>"
    both = review.format("Ada Young", "It boils in no time.") + review.format("Bo Li", "It is loud.")
    found = reviews_on(f"<div id=reviews><div><i class=stars></i></div><div><ul>{both}</ul></div></div>")
    assert fields(found, "author") == [("Ada Young",), ("Bo Li",)]

    parts = '<b class="author">Ada</b><i class="stars">★★★★☆</i><time>2024-03-05</time><p>Fine.</p>'
    assert len(reviews_on(f'<div class="review">{parts}<div class="lightbox">{parts}</div></div>')) == 1


def test_a_lone_review_is_not_mistaken_for_the_column_of_boxes_beside_it():
    boxes = {"Basket": "Empty", "Maker": "Acme Homepage", "Share": "Tell a friend"}
    boxes["Opinions"] = 'It boils in no time, and it is quiet.. <img src="/stars_4.gif">'
    column = "".join(
        f'<div><b class="box-title">{title}</b><p>{text}</p></div>' for title, text in boxes.items()
    )
    review = (
        '<p><a href="/buy">Add to cart</a></p><div><span>2024-03-05</span><h2>by Ada Young</h2></div>'
        '<div>It boils in no time, and it is quiet too.</div><img src="/stars_4.gif">'
    )
    html = f"<html><body><div><h1>Blue Kettle</h1><div>{review}</div></div><div>{column}</div></body></html>"
    found = read_route(Route("html", URL), html, URL).comments
    assert fields(found, "author", "title", "published") == [("Ada Young", None, "2024-03-05")]


def test_the_product_s_name_is_no_title_of_its_only_review():
    review = {"@type": "Review", "name": "Blue Kettle", "author": "Ada K.", "reviewBody": "Boils fast."}
    data = jsonld({"@type": "Product", "name": "Blue Kettle", "review": review})
    assert fields(reviews_on(block() + data), "title", "body") == [(None, "Boils fast.")]


def test_a_lone_review_does_not_take_the_description_in_the_tab_before_it_for_its_text():
    about = (
        f"<div><p>{'It is a kettle of blue enamel. ' * 4}</p>{'<div>Care</div><div>Maker</div>' * 3}</div>"
    )
    review = "<div><div><i>★★★★☆</i><b>Ada Young</b><span>2024-03-05</span></div><p>It boils fast.</p></div>"
    tabs = f"<div>{about}<div>{review}</div></div>"
    html = page(f"<div><div><i class=stars></i></div>{tabs}</div>")
    assert fields(read_route(Route("html", URL), html, URL).comments, "author", "body") == [
        ("Ada Young", "It boils fast.")
    ]


def test_reviews_may_be_lists_of_labelled_fields_with_no_author():
    entry = (
        "<li><p>4 years ago</p><p><b>Rating:</b> {}</p><p><b>Title:</b> {}</p><p><b>Comment:</b> {}</p></li>"
    )
    both = entry.format(2, "Loud", "It wakes the house.") + entry.format(5, "Fine", "Summary: it boils.")
    assert fields(reviews_on(f'<ul id="reviews">{both}</ul>'), "author", "rating", "title", "body") == [
        (None, 2, "Loud", "It wakes the house."),
        (None, 5, "Fine", "Summary: it boils."),
    ]


@pytest.mark.parametrize("count", [1, 4])
@pytest.mark.parametrize(
    ("name", "more", "author", "title"),
    [
        ("Mei Weiß", "", "Mei Weiß", None),
        ("Boils very fast", "", None, "Boils very fast"),
        ("Great", "", None, "Great"),
        ("Great Kettle", '<p itemprop="author">Ada K.</p>', "Ada K.", "Great Kettle"),
    ],
)
def test_a_reviews_name_beside_its_date_is_its_author_if_nobody_else_is(name, more, author, title, count):
    rows = "".join(
        f"""<div itemprop="review" itemscope itemtype="http://schema.org/Review">
        <div><span itemprop="ratingValue">4</span> <span itemprop="name">{name}</span>,
        <time itemprop="datePublished">2024-03-0{day}</time></div>
        <div itemprop="description">I have used it {day} times so far.</div>{more}</div>"""
        for day in range(1, count + 1)
    )
    assert fields(reviews_on(rows), "author", "title") == [(author, title)] * count


def test_a_date_with_no_number_still_marks_a_review():
    items = "".join(
        f"<li><p>{when}</p><p><b>Rating:</b> 4</p><p><b>Description:</b> {text}</p></li>"
        for when, text in (
            ("a year ago", "Boils fast."),
            ("2 years ago", "Too loud."),
            ("a year ago", "Leaks."),
        )
    )
    found = reviews_on(f"<h2>Reviews</h2><ul>{items}</ul>")
    assert [each.body for each in found] == ["Boils fast.", "Too loud.", "Leaks."]


def test_a_pager_is_not_a_review_s_text():
    pager = "".join(f' <a href="/p/blue-kettle?page={number}">{number}</a>' for number in range(1, 8))
    review = LexborHTMLParser(f"<div><p>Boils fast.</p><p>Result pages: {pager}</p></div>").css_first("div")
    assert [line.text for line in lines_of(review)] == ["Boils fast."]


def test_a_tooltip_s_day_is_preferred_to_a_rough_date():
    review = block(date="").replace("<time>", '<div class="date" title="5 March 2024 12:00 pm">a year ago')
    assert fields(reviews_on(review.replace("</time>", "</div>")), "published") == [("2024-03-05",)]


def test_a_badge_is_not_the_shop_s_reply():
    reply = "<div class=reply><b class=comment-label>Admin</b><p class=comment-text>Thank you.</p></div>"
    assert fields(reviews_on(block(more=reply)), "reply") == [("Thank you.",)]
