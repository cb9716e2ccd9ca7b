"""Makes a database a store of the current version, or says why it is not one."""

import uuid
from importlib.resources import files

from crawler.store.backends import format2
from crawler.store.backends.backend import Backend
from crawler.store.tables import META
from crawler.store.values import now

VERSION = 3
MIGRATIONS = files("crawler.store") / "migrations"
_DATA_STEPS = {2: format2.fill}  # what follows a version's script, for all three databases


class Outdated(Exception):
    """The database needs a migration, which a connection for reading cannot make."""


def prepare(backend: Backend) -> str:
    """Migrates the database, which also proves that it can be written, and returns its id."""
    while True:
        with backend.transaction():
            meta = _meta(backend)
            version = int(meta.get("version", 0))
            if version == VERSION:
                _stamp(backend, meta, opened_at=now())
                return meta["id"]
            backend.migrate((MIGRATIONS / f"{version + 1}.{backend.dialect}").read_text("utf-8"))
            if fill := _DATA_STEPS.get(version + 1):
                fill(backend)
            _stamp(backend, meta, id=meta.get("id", uuid.uuid4().hex), version=str(version + 1))


def check(backend: Backend) -> str:
    """The id of a database that can be read as it is."""
    meta = _meta(backend)
    if "version" not in meta:
        raise backend.unavailable("nothing has been crawled into it")
    if int(meta["version"]) < VERSION:
        raise Outdated
    return meta["id"]


def _meta(backend: Backend) -> dict[str, str]:
    meta: dict[str, str] = dict(backend.scan(META, {})) if backend.has_table(META) else {}
    if int(meta.get("version", 0)) > VERSION:
        raise backend.unavailable(
            f"it is from a newer version of fleet-crawler (schema {meta['version']}, not {VERSION})"
        )
    return meta


def _stamp(backend: Backend, meta: dict[str, str], **values: str) -> None:
    for name, value in values.items():
        (backend.update if name in meta else backend.insert)(META, [(name, value)])
