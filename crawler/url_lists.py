"""Start URLs from a user's file, streamed. A bad line is reported by its number, and the rest goes on."""

import logging
from collections.abc import Iterator
from pathlib import Path

from crawler.errors import WrongUsage
from crawler.urls import start_url

logger = logging.getLogger(__name__)


def read_urls(path: Path) -> Iterator[str]:
    found = 0
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(map(str.strip, lines), 1):
                if not line or line.startswith("#"):
                    continue
                try:
                    yield start_url(line)
                    found += 1
                except WrongUsage as error:
                    logger.warning("%s, line %d: %s", path, number, error)
    except OSError as error:
        raise WrongUsage(f"cannot read {path}: {error.strerror}") from None
    if not found:
        raise WrongUsage(f"{path} holds no web address")
