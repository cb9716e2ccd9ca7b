"""When two comments are one review."""

from dataclasses import replace
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawler.fields import COMMENT_FIELDS
from crawler.store import open_store
from crawler.store.reviews import identity
from crawler.store.reviews.identity import Matcher
from crawler.store.reviews.repeats import SeenComments
from crawler.store.reviews.row import sighting
from crawler.store.tables import COMMENTS
from tests.store.samples import LONG, at, comment


def reviews_after(*pages):
    matcher = Matcher()
    for page in pages:
        matcher.add_page([sighting(each) for each in page])
    return list(matcher.reviews.values())


def great(author="Anonymous", **fields):
    return comment("Great", author=author, **fields)


def by_ann(**fields):
    return comment(LONG, author="Ann", **fields)


ONE = {
    "with and without id, author and date": (
        great(None),
        great("Ann", review_id="1", published="2025-01-02"),
    ),
    "cut short": (comment(LONG[:25] + "..."), comment(LONG)),
    "cut short with a link": (comment(LONG[:25] + "… Read more"), comment(LONG)),
    "spacing, case and quotes": (comment("It’s  GREAT!\nCafé"), comment("it's great. Cafe\u0301")),
    "a day and a time": (great(published="2025-01-02"), great(published="2025-01-02T23:30:00-05:00")),
    "a day in UTC": (great(published="2025-01-03"), great(published="2025-01-02T23:30:00-05:00")),
    "a day in the shop's zone": (
        great("Ann", published="2025-01-02"),
        great("Ann", published="2025-01-03T02:00Z"),
    ),
    "one time in two zones": (
        great(published="2025-01-02T23:30-05:00"),
        great(published="2025-01-03T04:30Z"),
    ),
    "edited": (comment("Bad", rating=1, review_id="1"), comment("Good", 1, rating=5, review_id="1")),
    "ids from two sources": (by_ann(review_id="1"), by_ann(review_id="2")),
    "a relative date": (by_ann(published="2025-01-02"), by_ann(published="2025-01-09")),
    "a relative date in a widget and an exact one in its API": (
        by_ann(published="2025-01-02", review_id="0b5c2e1a-77aa-4c1d-9e0f-123456789abc"),
        by_ann(published="2025-01-09", review_id="412"),
    ),
    "no body": (comment(author="Ann", rating=5), comment(author="Ann", title="Fine", review_id="1")),
}
TWO = {
    "two people": (great("Ann"), great("Bob")),
    "two days": (great(published="2025-01-02"), great(published="2025-01-03")),
    "two times of one day": (great(published="2025-01-02T08:00Z"), great(published="2025-01-02T09:00Z")),
    "two ratings": (great(rating=4), great(rating=5)),
    "two ids": (great(review_id="1"), great(review_id="2")),
    "two titles": (comment(title="Good"), comment(title="Bad")),
    "one opening": (comment(LONG), comment(LONG + " But it broke.")),
    "a short text that trails off": (comment("Great..."), comment("Great phone, and cheap")),
    "two emoji": (comment("👍"), comment("👎")),
    "a long text by nobody": (
        comment(LONG, author="Anonymous", review_id="1"),
        comment(LONG, author="Anonymous", review_id="2"),
    ),
    "posted again on another day": (
        by_ann(review_id="r9", published="2025-01-02"),
        by_ann(review_id="r10", published="2025-02-02"),
    ),
    "ids that number each page's reviews": (
        great("Ann", review_id="1"),
        comment("Bad", author="Bob", review_id="1"),
    ),
}


@pytest.mark.parametrize(("first", "second"), ONE.values(), ids=ONE)
def test_these_are_one_review_in_either_order(first, second):
    assert len(reviews_after([first], [second])) == len(reviews_after([second], [first], [second])) == 1


@pytest.mark.parametrize(("first", "second"), TWO.values(), ids=TWO)
def test_these_are_two_reviews_in_either_order(first, second):
    assert (
        len(reviews_after([first], [second])) == len(reviews_after([second], [first], [second], [first])) == 2
    )


def test_the_row_has_the_fields_of_both_sightings():
    teaser = comment(LONG[:40] + "…", 1, rating=4, published="2025-01-02T08:00:00+01:00", extra={"a": 1})
    whole = by_ann(published="2025-01-02", review_id="1", verified=True, reply="Thanks", extra={"b": 2})
    for pages in ([teaser], [whole]), ([whole], [teaser]):
        [row] = reviews_after(*pages)
        expected = ["Ann", 4, None, LONG, "2025-01-02T08:00:00+01:00", True, "Thanks", "1", None, None, "[]"]
        assert [getattr(row, name) for name in COMMENT_FIELDS] == expected
        assert (row.first_seen, row.fetched_at, row.extra) == (at(0), at(1), '{"a":1,"b":2}')


def test_twins_on_one_page_are_two_unless_they_share_an_id():
    assert len(reviews_after([great(), great()], [great()], [great(), great()])) == 2
    assert len(reviews_after([great(review_id="1"), great(review_id="1")])) == 1
    careless = [comment("Good", review_id="review"), comment("Bad", review_id="review")]
    assert [row.body for row in reviews_after(careless, careless[::-1])] == ["Good", "Bad"]


def test_a_page_that_showed_a_review_twice_can_be_replayed_after_an_edit():
    twice = [great(review_id="1"), great(review_id="1")]
    assert [row.body for row in reviews_after(twice, [comment("Bad", 1, review_id="1")], twice)] == ["Bad"]


def test_a_vague_comment_leaves_another_the_only_review_that_fits_it():
    stored = [great(None, rating=5, title="Yes"), great(None, rating=4)]
    assert len(reviews_after(stored, [great("Ann", title="Yes"), great(None, rating=5)])) == 2


def test_a_drifting_date_keeps_its_first_value():
    [row] = reviews_after([by_ann(published="2025-01-02")], [by_ann(minute=1, published="2025-01-09")])
    assert row.published == "2025-01-02"


def test_a_page_read_again_with_day_and_month_in_their_true_order_corrects_its_dates():
    guessed, known = great(published="2024-02-01"), great(published="2024-01-02")
    assert [row.published for row in reviews_after([guessed], [known])] == ["2024-01-02"]
    seen = SeenComments()
    assert seen.repeats([guessed]) + seen.repeats([known]) == [False, True]
    assert len(reviews_after([guessed], [replace(known, fetched_at=at(1))])) == 2


def run_at(minute):
    return round(datetime.fromisoformat(at(minute)).timestamp() * 1000)


@pytest.mark.parametrize("order", [1, -1])
def test_ids_that_are_positions_across_pages_add_no_rows_as_new_reviews_shift_them(store, order):
    authors, bodies = ["Anonymous", "Anonymous", "Ann", None], ["Great", "Bad", "Great", LONG, "Fine"]
    reviews = [(authors[n % 4], bodies[n % 5], f"2025-01-{n // 2 + 10}") for n in range(39)]
    for minute, count in ((0, 20), (10, 21), (20, 28), (30, 39)):
        shown = [
            comment(body, minute, author=author, published=day, review_id=str(place))
            for place, (author, body, day) in enumerate(reversed(reviews[:count]), 1)
        ]
        for start in range(0, count, 10)[::order]:
            for _ in range(2):
                store.write("job", run_at(minute), [shown[start : start + 10]])
        stored = [(row["author"], row["body"], row["published"]) for row in store.rows("comments")]
        assert sorted(stored, key=str) == sorted(reviews[:count], key=str)


@pytest.mark.parametrize("ids_start_afresh", [True, False])
def test_identical_anonymous_reviews_on_different_pages_are_two_where_ids_are_positions(
    store, ids_start_afresh
):
    reviews = [("Anonymous", "Great") if n % 10 == 3 else (f"Buyer {n}", f"Review {n}") for n in range(32)]
    for run, count in ((0, 30), (10, 30), (20, 32)):
        listed = list(reversed(reviews[:count]))
        for minute, start in enumerate(range(0, count, 10), run):
            page = [
                comment(body, minute, author=author, rating=5, review_id=str(place))
                for place, (author, body) in enumerate(
                    listed[start : start + 10], 1 if ids_start_afresh else start + 1
                )
            ]
            for _ in range(2):
                store.write("job", run_at(run), [page])
        rows = list(store.rows("comments"))
        assert sorted((row["author"], row["body"]) for row in rows) == sorted(listed)
        assert min(row["fetched_at"] for row in rows) == at(run)


@pytest.mark.parametrize(
    "byline", [{}, {"author": "Ann"}, {"author": "Ann", "published": "2025-01-02"}, {"review_id": "r1"}]
)
def test_a_review_whose_variant_and_votes_leave_its_text_stays_one_row(store, byline):
    def stored_after(minute, *page):
        store.write("job", run_at(minute), [page])
        return sorted((row["body"] or "", row["variant"], row["helpful"]) for row in store.rows("comments"))

    other = comment("Good kettle, and quiet")
    stored_after(
        0, other, comment("Colour: Red | Size: 2 L\nGood kettle\n12 people found this helpful", **byline)
    )
    for minute, votes in ((10, 13), (20, 14)):
        review = comment("Good kettle", minute, variant="Colour: Red | Size: 2 L", helpful=votes, **byline)
        assert stored_after(minute, review) == [
            (review.body, review.variant, votes),
            (other.body, None, None),
        ]


def test_an_edit_with_no_id_is_known_by_its_author_and_day(store):
    def page(minute, *reviews):
        return [[comment(body, minute, author=author, published="2025-01-02") for author, body in reviews]]

    store.write("job", run_at(0), page(0, ("Ann", "Leaks"), ("Bob", "Good"), ("Guest", "Loud")))
    store.write("job", run_at(0), page(1, ("Cy", "One")) + page(2, ("Cy", "Two")))
    store.write(
        "job", run_at(9), page(9, ("Ann", "Mended"), ("Bob", "More"), ("Bob", "Good"), ("Guest", "Hm"))
    )
    bodies = sorted(row["body"] for row in store.rows("comments"))
    assert bodies == ["Good", "Hm", "Loud", "Mended", "More", "One", "Two"]


@pytest.mark.parametrize("with_ids", [True, False])
def test_many_reviews_with_one_opening_are_not_compared_each_with_each(monkeypatch, with_ids):
    compared = []
    monkeypatch.setattr(identity, "similarity", lambda *pair, **_: compared.append(pair))
    pages = [[comment(f"{LONG} {n}", author="Anonymous", review_id=f"r{n}" * with_ids)] for n in range(500)]
    assert len(reviews_after(*pages)) == 500
    assert len(compared) < 50


def test_repeats_are_told_in_memory_for_the_latest_products():
    seen = SeenComments(limit=3)
    assert seen.repeats([great(), great(), great(url="b")]) == [False, False, False]
    assert seen.repeats([great(url="b"), comment(rating="unfit"), great(review_id="1")]) == [
        True,
        False,
        True,
    ]
    assert seen.repeats([great(url="c")]) == [False]
    assert seen.repeats([great(), great(url="b")]) == [True, False]


BODIES = [
    "Great",
    "great!",
    "Bad",
    "👍",
    None,
    LONG,
    LONG + " Twice over.",
    "电池很耐用，屏幕在阳光下也很清楚" * 4,
]
REVIEWS = st.lists(
    st.builds(
        comment,
        st.sampled_from(BODIES),
        author=st.sampled_from(["Ann", "Bob", "Anonymous"]),
        rating=st.sampled_from([4, 5]),
        title=st.sampled_from([None, "Yes"]),
        published=st.sampled_from(["2025-01-02", "2025-01-05"]),
    ),
    min_size=1,
    max_size=14,
    # A named author's long text is one review, whatever else differs.
    unique_by=lambda c: (c.author, c.body) if len(c.body or "") > 40 else id(c),
)


@st.composite
def crawls(draw):
    """A product's reviews, and pages that show them all: shifted, repeated, shuffled, and one of teasers."""
    reviews = [replace(each, review_id=str(n), verified=True) for n, each in enumerate(draw(REVIEWS))]
    size = draw(st.integers(1, 5))
    starts = [*range(0, len(reviews), size), *draw(st.lists(st.integers(0, len(reviews)), max_size=4))]
    teasers = [
        replace(
            each,
            review_id=None,
            verified=None,
            body=each.body and (each.body[:30] + "…" if len(each.body) > 30 else each.body),
            **dict.fromkeys(draw(st.sets(st.sampled_from(["title", "author", "published"])))),
        )
        for each in reviews[:5]
    ]
    pages = [reviews[start : start + size] for start in starts] + [teasers] * draw(st.integers(0, 2))
    return reviews, draw(st.permutations(pages))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(crawls())
def test_any_replay_order_and_page_shift_gives_the_same_reviews(crawl):
    reviews, pages = crawl
    rows = reviews_after(*pages)
    assert sorted((row.review_id or "", row.body or "", row.author or "") for row in rows) == sorted(
        (each.review_id, each.body or "", each.author) for each in reviews
    )
    assert sorted(map(repr, reviews_after(*pages, *pages))) == sorted(map(repr, rows))


@settings(derandomize=True, max_examples=30, deadline=None)
@given(crawls())
def test_a_database_finds_the_same_matches_as_memory(tmp_path_factory, crawl):
    _, pages = crawl
    with open_store(str(tmp_path_factory.mktemp("identity") / "crawl.db")) as store:
        for page in pages:
            store.write("job", 1, [page])
        stored = {row["id"]: [row[name] for name in COMMENT_FIELDS] for row in store.part(COMMENTS)}
        assert store.report("job").comments == len(stored)
    assert stored == {
        row.id: [getattr(row, name) for name in COMMENT_FIELDS] for row in reviews_after(*pages)
    }
