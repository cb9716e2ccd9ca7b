"""Flushes the files of `-o` before a page counts as done, so that a kill loses none of its items."""

from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter

from crawler.frontier.worker import Worker


def flush_feeds_before_commits(crawler: Crawler) -> None:
    if not (exporter := crawler.get_extension(FeedExporter)):
        return

    def flush() -> None:
        for slot in exporter.slots:
            if slot.file and not slot.file.closed:
                slot.file.flush()

    Worker.of(crawler).before_commit.append(flush)
