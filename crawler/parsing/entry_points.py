"""The pool's entry points. The readers are slow to import, so only a process that reads pages loads them."""

from crawler.fetch.rendering.snapshots import Progress, Snapshot
from crawler.parsing.reading import Body, Purpose, Reading

READERS = "crawler.parsing.readers"


def read(body: Body | Snapshot, purpose: Purpose) -> Reading:
    from crawler.parsing import readers

    return readers.read(body, purpose)


def learn(observations: list[bytes], kept: bytes | None) -> bytes | None:
    from crawler.parsing import readers

    return readers.learn(observations, kept)


def look(snapshot: Snapshot, purpose: Purpose) -> Progress:
    from crawler.parsing import readers

    return readers.look(snapshot, purpose)
