"""What a crawl says at its end: what it stored, what went wrong, what to type next, and its exit status."""

from collections import Counter
from dataclasses import dataclass, field, replace

from crawler.errors import INTERRUPTED, Incomplete
from crawler.fetch.robots import FORBIDDEN
from crawler.frontier.role import Role
from crawler.monitor.lines import crawl_words, forbidden_searches, result_lines, store_place, stored, typed
from crawler.monitor.status import Status
from crawler.shops.skips import CUT_SHORT
from crawler.shops.totals import LOSS_IN_DOUBT, why_short
from crawler.urls import without_secrets
from crawler.wording import counted, duration

INCOMPLETE = Incomplete.exit_status


@dataclass(slots=True)
class Summary:
    exit_status: int = 0
    cause: str | None = None  # one line, for any status but 0
    lines: list[str] = field(default_factory=list)
    status: Status | None = None  # of the job, once this process has finished its part


def stopped(reason: str, status: Status | None) -> Summary:
    if reason == "cancelled" or (status and status.state == "cancelled"):
        return Summary(INCOMPLETE, "the job was cancelled")
    waiting = f" with {counted(status.total('open'), 'page')} waiting" if status else ""
    if reason == "shutdown":
        return Summary(INTERRUPTED, f"stopped{waiting}; the same command goes on from here")
    return Summary(INCOMPLETE, f"stopped by {reason}{waiting}; the same command goes on from here")


def finished(status: Status, role: Role, seconds: float) -> Summary:
    return replace(_outcome(status, role, seconds), status=status)


def _outcome(status: Status, role: Role, seconds: float) -> Summary:
    if status.state == "cancelled":
        return stopped("cancelled", status)
    is_map = role.stages == ("links",)
    if is_map and not status.tally.get("answered"):
        return Summary(INCOMPLETE, _why_no_map(status))
    if not is_map and _found_nothing(status):
        return Summary(INCOMPLETE, _why_nothing(status))
    lines = [_headline(status, seconds), *result_lines(status)]
    summary = Summary(lines=lines)
    failures = [page for page in status.failed if page.stage in role.stages]
    if failed := sum(status.snapshot.counts(stage).failed for stage in role.stages):
        reasons = Counter(page.reason for page in failures).most_common(1)
        summary.cause = f"{counted(failed, 'page')} failed" + "".join(
            f"{':' if count == failed else ', most often with'} {reason}" for reason, count in reasons
        )
    elif status.snapshot.rejected:
        summary.cause = f"the database refused {counted(status.snapshot.rejected, 'record')}"
    elif status.snapshot.dead_seeders:
        summary.cause = "seeding was interrupted, so some start pages were never queued; seed them again"
    elif status.snapshot.is_done(["search", "product"]) and CUT_SHORT not in status.skip_counts:
        summary.cause = why_short(status.tally)
    summary.exit_status = INCOMPLETE if summary.cause else 0
    lines.append(f"Next: {_next_step(status)}")
    return summary


def _headline(status: Status, seconds: float) -> str:
    snapshot = status.snapshot
    done = f"Done in {duration(seconds)}"
    if not any(map(status.tally.get, ("products", "comments", "pages"))):
        return f"{done}: found {counted(snapshot.counts('product').found, 'product page')}"
    if _lacks_writer(status):
        return f"{done}; the records of {counted(snapshot.backlog, 'page')} wait in Redis for a writer"
    return f"{done}: {stored(status)}"


def _lacks_writer(status: Status) -> bool:
    """Whether records wait with no writer, and no worker at the database that could become one."""
    snapshot = status.snapshot
    could_write = (facts.get("store") or "" for facts in status.workers.values())
    is_reached = any(store == f"{snapshot.store_machine} {snapshot.store_place}" for store in could_write)
    return bool(snapshot.backlog) and not snapshot.writer and not is_reached


def _found_nothing(status: Status) -> bool:
    return status.snapshot.is_done() and not (status.tally.get("products") or status.tally.get("comments"))


def _why_nothing(status: Status) -> str:
    if status.failed:
        page, more = status.failed[0], status.total("failed") - 1
        others = f" (and {counted(more, 'more page')} failed)" if more else ""
        why = "".join(
            f"robots.txt forbids {url}, and on the way round it " for url in forbidden_searches(status)[:1]
        )
        return f"nothing was stored: {why}{without_secrets(page.url)} failed: {page.reason}{others}"
    if any(name.startswith(LOSS_IN_DOUBT) for name in status.tally):
        return f"nothing was stored: {why_short(status.tally)}"
    forbidden = [page.url for page in status.skipped if page.reason == FORBIDDEN and page.stage == "search"]
    if searches := forbidden_searches(status) or forbidden:
        unmatched = " (nothing that it allows matched the words)" * bool(forbidden_searches(status))
        return (
            f"robots.txt forbids {without_secrets(searches[0])}; start from a category's URL instead,"
            f" or from the home page with no query for the whole catalogue{unmatched}"
        )
    if not status.skipped:
        return f"no products were found; `{typed('extract URL')}` shows what a page is read as"
    page = next((page for page in status.skipped if page.reason == FORBIDDEN), status.skipped[0])
    pages = counted(status.skip_counts[page.reason], "page")
    return f"no products were found: {pages} skipped ({page.reason}), such as {without_secrets(page.url)}"


def _why_no_map(status: Status) -> str:
    pages = [*status.failed, *status.skipped]
    trouble = [name.removeprefix("start: ") for name in status.tally if name.startswith("start: ")]
    causes = trouble + [f"{without_secrets(page.url)}: {page.reason}" for page in pages]
    return "no page could be read" + "".join(f": {cause}" for cause in causes[:1])


def _next_step(status: Status) -> str:
    snapshot, job = status.snapshot, status.job
    for stage in ("product", "comments"):
        if snapshot.counts(stage).open and not any(
            facts["spider"] in (stage, "shop") for facts in status.workers.values()
        ):
            return typed(" ".join(crawl_words(stage, job)))
    if _lacks_writer(status):
        return f"{typed('write', job)}, beside {store_place(snapshot)}"
    if status.total("failed") or snapshot.rejected:
        return f"{typed('failed', job)} to list what failed, with --retry to try it again"
    return typed(
        "graph -o map.html" if status.tally.get("pages") else "export products -o products.xlsx", job
    )
