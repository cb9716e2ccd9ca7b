"""The pool's entry points. The readers are slow to import, so only a process that reads pages loads them."""

from crawler.fetch.rendering.snapshots import Progress, Snapshot
from crawler.parsing.reading import Body, Purpose, Reading

READERS = "crawler.parsing.readers"


def read(body: Body | Snapshot, purpose: Purpose) -> Reading:
    from crawler.parsing import readers

    return readers.read(body, purpose)


def adopt(url: str, lessons: list[bytes]) -> None:
    from crawler.extract.templates import templates_of

    templates_of(url).adopt(lessons)


def look(snapshot: Snapshot, purpose: Purpose) -> Progress:
    from crawler.parsing import readers

    return readers.look(snapshot, purpose)
