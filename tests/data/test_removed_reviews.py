"""Reviews that have left the shop keep their rows, and must not stand in for ones that were never read."""

from tests.store.samples import URL, comment, product
from tests.store.test_identity import run_at


def test_removed_reviews_do_not_make_up_for_new_ones_on_a_page_that_failed(store):
    def crawl(minute, declared, numbers):
        reviews = [comment(f"Review {n}", minute, review_id=f"r{n}") for n in numbers]
        store.write("job", run_at(minute), [[product(minute, review_count=declared), *reviews]])
        [whole] = store.stored_reviews("job")
        return store.report("job").completeness, URL in whole

    assert crawl(0, 12, range(12)) == ("12 of 12 declared", True)
    assert crawl(1, 10, range(2, 12)) == ("10 of 10 declared", True)
    assert crawl(2, 10, range(2, 5)) == ("10 of 10 declared", True)  # its review pages were skipped
    assert crawl(3, 12, range(2, 5)) == ("10 of 12 declared; 1 product short", False)
    assert crawl(4, 12, range(2, 14)) == ("12 of 12 declared", True)

    assert crawl(5, 12, range(4, 16)) == ("12 of 12 declared", True)  # two replaced in one day
    assert crawl(6, 14, range(4, 7))[1] is False
