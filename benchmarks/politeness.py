"""Four workers with the default profile, against a shop that answers 429 past its limit."""

from collections.abc import Iterator

from benchmarks.exactness import check
from benchmarks.figures import Figure, Plan
from benchmarks.sandbox import sandbox
from crawler.demo import Options
from tests.support.pace import rate

_WORKERS = 4
_SECONDS_AT_THE_LIMIT = 20  # sizes the shop
_RETRY_AFTER = 2
_IN_FLIGHT_SECONDS = 0.05  # a request that arrives so soon after a 429 left before the fleet could know


def measure(plan: Plan) -> Iterator[Figure]:
    # The default pace is itself 20 a second at most, so it takes the lower limit to make the fleet brake.
    for limit in (20, 8):
        yield from _against(limit, pages=plan.scaled(limit * _SECONDS_AT_THE_LIMIT, 4))


def _against(limit: int, pages: int) -> Iterator[Figure]:
    options = Options(
        products=pages,
        page_size=100,
        reviews=(0, 0),
        latency=0.05,
        rate_limit=limit,
        retry_after=_RETRY_AFTER,
    )
    with sandbox("default") as box:
        box.start_redis()
        shop = box.open_shop(options)
        workers = box.cli.start_workers(_WORKERS)
        box.cli.run("seed", shop.search_url)
        for worker in workers:
            worker.wait()
        records = check(box.database, shop)
        requests = shop.page_requests

    refusals = [request.finished for request in requests if request.status == 429]
    too_soon = sum(
        any(_IN_FLIGHT_SECONDS < request.arrived - refusal < _RETRY_AFTER for refusal in refusals)
        for request in requests
    )
    served = [request for request in requests if request.status == 200]
    settled = rate(served[len(served) // 2 :])
    case = f"Limit of {limit} a second"
    yield Figure(f"{case}: requests answered 429", 100 * len(refusals) / len(requests), "%", at_most=2)
    yield Figure(f"{case}: requests inside a Retry-After, beyond those in flight", too_soon, at_most=0)
    yield Figure(f"{case}: share of it reached in the second half", 100 * settled / limit, "%", at_least=70)
    yield Figure(f"{case}: records stored exactly", records, at_least=pages)
