from scrapy import Request

from crawler.frontier import entries

EXPIRED = -1


def parked(name, stage="pages", *, dont_filter=False):
    url = f"http://a.test/{name}"
    fingerprint = "" if dont_filter else entries.short_fingerprint(url.encode(), stage)
    return entries.from_request(Request(url, meta={entries.LAST: True}), stage, fingerprint)


def names(leases):
    return [entries.url_of(lease.body).rpartition("/")[2] for lease in leases]


def test_a_parked_page_waits_for_seeders_and_for_ready_leased_and_delayed_pages(queue):
    queue.seed(parked("last"), last=False)
    assert queue.claim() == []

    queue.seed("http://a.test/first")
    assert names(queue.claim(lease_ms=EXPIRED)) == ["first"]
    (first,) = queue.claim()
    assert queue.claim() == []
    queue.commit(first, "again", delay=60)
    assert queue.claim() == []

    counts = queue.look().counts("pages")
    assert (counts.open, counts.parked, counts.ready) == (2, 1, 0)


def test_parked_pages_are_released_in_whole_waves_and_do_not_count_towards_the_limit(queue):
    queue.seed("http://a.test/first", max_pages="1")
    queue.commit(queue.claim()[0], found=[parked(number) for number in range(250)])

    early = queue.claim(10)
    queue.commit(early.pop(), found=[parked("first", dont_filter=True)])
    rest = early + queue.claim(1000)
    assert len(rest) == 249
    for lease in rest:
        assert queue.look().counts("pages").parked == 1
        queue.commit(lease)

    (again,) = queue.claim()
    assert names([again]) == ["first"]
    queue.commit(again)
    assert queue.look().is_done()


def test_a_parked_page_is_dropped_if_the_run_finds_it_in_the_usual_way(queue):
    queue.seed("http://a.test/first", parked("found"), parked("missed"), parked("missed"))
    queue.commit(queue.claim()[0], found=["http://a.test/found"])
    (found,) = queue.claim()
    queue.commit(found)

    assert names(queue.claim()) == ["missed"]
    assert queue.look().counts("pages").found == 3


def test_parked_pages_wait_for_other_workers_stages_but_not_for_a_later_one_that_has_none(queue):
    search, product = {"stages": ["search"]}, {"stages": ["product"], "upstream": ["search"]}
    queue.seed(parked("search", "search"), parked("product", "product"))
    assert queue.claim(**product) == []

    (page,) = queue.claim(**search)
    found = [parked("search-2", "search"), queue.page("http://a.test/usual", "product")]
    queue.commit(page, found=found)
    assert queue.claim(**search) == []

    (page,) = queue.claim(**product)
    queue.commit(page, found=[queue.page("http://a.test/review", "comments")])
    queue.commit(queue.claim(**search)[0])
    assert names(queue.claim(**product)) == ["product"]


def test_notes_come_with_the_commit_keep_to_their_cap_and_outlast_the_run(queue):
    run = queue.seed("http://a.test/").run
    (again,) = queue.claim()
    again.note("shop a", "never", most=2)
    queue.commit(again, "again")
    (lease,) = queue.claim()
    for member in ("één", "één", "two", "three"):
        lease.note("shop a", member, most=2, keep=True)
    lease.note("passing", "50", most=1)
    queue.commit(lease)
    assert queue.wait(lambda: queue.job.noted(run, "passing", ["49", "50"])) == {"50"}
    queue.wait(lambda: queue.job.finish(run))

    assert queue.look().state == "finished"
    assert queue.wait(lambda: queue.job.all_notes(run, "shop")) == {"shop a": {"één", "two"}}
    assert queue.wait(lambda: queue.job.note_count(run, "passing")) == 0


def test_a_request_that_waits_for_a_note_is_queued_by_the_commit_that_brings_it(queue):
    queue.seed(*(f"http://a.test/{number}" for number in range(4)), max_pages="4")
    guesser, agreeing, differing, late = queue.claim()
    for lease in (guesser, late):
        lease.entry_maker = lambda request, _: queue.page(request.url)
        lease.when_noted("order", Request(entries.url_of(lease.body)), other_than="month first")
    agreeing.note("order", "month first", most=2)
    differing.note("order", "day first", most=2)

    queue.commit(guesser)
    queue.commit(agreeing)
    assert (queue.claim(), queue.look().counts("pages").found) == ([], 4)
    queue.commit(differing)
    assert names(queue.claim()) == ["0"]
    queue.commit(late)
    assert names(queue.claim()) == ["3"]
