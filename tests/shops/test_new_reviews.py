"""However a product's reviews change, a route that stops early has missed no new one."""

import random

import pytest

from crawler.extract.page import Route
from crawler.spiders.tasks import task_of
from crawler.spiders.tasks.new_reviews import Stored
from crawler.spiders.tasks.reviews import ReviewsTask

PAGE = 5
OLD = [f"2024-01-{day:02}" for day in (20, 20, 18, 17, 17, 15, 14, 12, 9, 9, 8, 5, 4, 3, 2, 1)]
STORED = Stored(len(OLD), OLD[0], 2)


def reviews_read(days, *, continues):
    task = ReviewsTask(product="p", declared=len(days), shown=PAGE, shown_days=tuple(days[:PAGE]))
    request = task.begin([Route("html", "http://shop.example/r", continues=continues)])
    task = task_of("comments", request.cb_kwargs).only_new(STORED)
    if task is None:
        return PAGE
    recent, read = task.recent, PAGE * continues
    while read < len(days) and not (recent and recent.are_read):
        recent, read = recent and recent.after(days[read : read + PAGE]), read + PAGE
    return min(read, len(days))


@pytest.mark.parametrize("continues", [False, True])
@pytest.mark.parametrize(
    ("days", "read"),
    [
        (["2024-02-01", "2024-01-20", *OLD], 5),
        (["2024-02-01"] * 7 + OLD, 10),
        (["2024-02-01"] * 2 + OLD[:-1], 17),
        ([*OLD[:8], "2024-01-10", *OLD[8:]], 17),
        ([*OLD[::-1], "2024-02-01"], 17),
        (["", *OLD], 17),
    ],
    ids=["two new", "seven new", "one removed", "backdated", "oldest first", "undated"],
)
def test_a_route_stops_only_where_the_counts_agree(days, read, continues):
    assert reviews_read(days, continues=continues) == read


@pytest.mark.parametrize("seed", range(5))
def test_no_new_review_is_missed_in_a_list_that_is_newest_first(seed):
    chance = random.Random(seed)
    for _ in range(100):
        kept = [(day, False) for day in OLD if chance.random() > 0.05]
        added = [(f"2024-01-{chance.randint(20, 28)}", True) for _ in range(chance.randint(1, 9))]
        listed = sorted(kept + added, key=lambda each: each[0], reverse=True)
        read = reviews_read([day for day, _ in listed], continues=chance.random() < 0.5)
        assert not any(is_new for _, is_new in listed[read:])
