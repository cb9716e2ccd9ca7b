"""MongoDB. A lone server has no transactions, so each document has a revision, `_rev`.

A write names the revision that it read. If another writer came between, the batch is done again.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from operator import itemgetter
from typing import Any

import orjson
from bson import Decimal128
from bson.errors import InvalidDocument
from pymongo import MongoClient, UpdateMany, timeout
from pymongo.errors import BulkWriteError, PyMongoError, ServerSelectionTimeoutError

from crawler.store.backends.backend import (
    ANSWER_SECONDS,
    CONNECT_SECONDS,
    Backend,
    Fields,
    Overtaken,
    Refused,
    Row,
)
from crawler.store.tables import JSON_COLUMNS, META, MONEY_COLUMNS, READABLE, Table

_MIGRATION_SECONDS = 3600  # for one command, which may index or rewrite a large collection
_DUPLICATE_KEY = 11000
_TOO_DEEP = 15
# Bad value, type, depth or field name; failed validation; unfit for a user's index; too large.
_THE_ROW = {2, 14, _TOO_DEEP, 22, 52, 55, 56, 57, 121, 171, 10334, _DUPLICATE_KEY, 16755, 17262, 17419, 17420}


class Database(Backend):
    dialect = "mongodb.json"
    atomic = False

    def __init__(self, url: str, *, create: bool) -> None:
        super().__init__(url)
        self._revisions: dict[tuple[str, str], int | None] | None = None  # only within a transaction
        try:
            self._client: MongoClient[Fields] = MongoClient(
                url,
                appname="fleet-crawler",
                maxPoolSize=1,
                serverMonitoringMode="poll",
                readPreference="primary",
                w="majority",
                journal=True,
                serverSelectionTimeoutMS=CONNECT_SECONDS * 1000,
                connectTimeoutMS=CONNECT_SECONDS * 1000,
                socketTimeoutMS=ANSWER_SECONDS * 1000,
            )
            self._database = self._client.get_default_database("crawler")
        except (PyMongoError, ValueError, OSError) as error:
            raise self.unavailable(error) from None

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except BulkWriteError as error:
            first = (error.details["writeErrors"] or error.details["writeConcernErrors"])[0]
            if first["code"] == _DUPLICATE_KEY and " index: _id_ " in first["errmsg"]:
                raise Overtaken from None
            if first["code"] in _THE_ROW:
                raise Refused(first["errmsg"]) from None
            raise self.unavailable(first["errmsg"]) from None
        except (InvalidDocument, OverflowError) as error:
            raise Refused(error) from None
        except ServerSelectionTimeoutError as error:
            raise self.unavailable(
                str(error).partition(" (configured")[0].partition(", Timeout")[0]
            ) from None
        except PyMongoError as error:
            if getattr(error, "code", None) == _TOO_DEEP:  # fails the whole command, unlike the others
                raise Refused("the document is nested too deeply") from None
            # The driver cancels an operation when its heartbeat to the server times out.
            cause = str(error).replace("operation cancelled", "no answer from the server")
            raise self.unavailable(cause.partition(", full error")[0].partition(" (configured")[0]) from None

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._revisions = {}
        try:
            yield
            # Changes nothing, but waits until what this batch found already written is durable too.
            self._database[META.name].update_one({"_id": "id"}, {"$set": {"name": "id"}})
        finally:
            self._revisions = None

    def has_table(self, table: Table) -> bool:
        if self._database[table.name].find_one():
            return True
        self._refuse_foreign(READABLE)
        return False

    def migrate(self, script: str) -> None:
        commands = orjson.loads(script)
        self._refuse_foreign(command["createIndexes"] for command in commands if "createIndexes" in command)
        for command in commands:
            with timeout(_MIGRATION_SECONDS):
                self._database.command(command)

    def find(
        self, table: Table, column: str, values: Collection[Any], columns: Sequence[str] = ()
    ) -> list[Row]:
        cursor = self._database[table.name].find({column: {"$in": list(values)}}, list(columns) or None)
        return [self._row(table, document, columns or table.columns) for document in cursor]

    def find_between(self, table: Table, column: str, ranges: Collection[tuple[int, int]]) -> list[Row]:
        query = {"$or": [{column: {"$gte": low, "$lte": high}} for low, high in ranges]}
        return [self._row(table, found, table.columns) for found in self._database[table.name].find(query)]

    def scan(self, table: Table, only: Mapping[str, Sequence[Any]]) -> Iterator[Row]:
        query = {column: {"$in": values} for column, values in only.items()}
        order = [(column, 1) for column in table.key]
        columns = table.columns
        with self._database[table.name].find(query, [*columns, "_rev"], sort=order, batch_size=2000) as found:
            for document in found:
                yield self._row(table, document, columns)

    def insert(self, table: Table, rows: Sequence[Row]) -> None:
        assert self._revisions is not None
        documents = _documents(table, rows)
        for document in documents:
            document["_rev"] = self._revisions[table.name, document["_id"]] = 1
        self._database[table.name].insert_many(documents)

    def update(self, table: Table, rows: Sequence[Row]) -> None:
        assert self._revisions is not None
        changes = []
        for document in _documents(table, rows):
            key = document["_id"]
            read = self._revisions[table.name, key]
            document["_rev"] = self._revisions[table.name, key] = (read or 0) + 1
            for name in ("_id", *table.key):  # which never change, and would set every row apart
                del document[name]
            changes.append((key, read, document))
        # A page's reviews that are seen again all get the same time, so one write does for them.
        writes = [
            UpdateMany({"_id": {"$in": [key for key, *_ in alike]}, "_rev": read}, {"$set": fields})
            for (read, fields), alike in groupby(changes, itemgetter(1, 2))
        ]
        if self._database[table.name].bulk_write(writes).matched_count < len(rows):
            raise Overtaken

    def delete(self, table: Table, only: Mapping[str, Sequence[Any]]) -> None:
        self._database[table.name].delete_many({column: {"$in": values} for column, values in only.items()})

    def close(self) -> None:
        self._client.close()

    def _refuse_foreign(self, collections: Iterable[str]) -> None:
        """Refuses another program's collections, as an SQL database refuses a table that exists."""
        for name in collections:
            if self._database[name].find_one({"_rev": {"$exists": False}}):
                raise self.unavailable(f"collection {name} already exists")

    def _row(self, table: Table, document: Fields, columns: Sequence[str]) -> Row:
        if self._revisions is not None:
            # The first reading counts: a later one may already show another writer's work.
            self._revisions.setdefault((table.name, document["_id"]), document.get("_rev"))
        for name in JSON_COLUMNS.intersection(columns):
            if document.get(name) is not None:
                document[name] = orjson.dumps(document[name], default=str).decode()
        for name in MONEY_COLUMNS:
            if isinstance(document.get(name), Decimal128):
                document[name] = document[name].to_decimal()
        return tuple(map(document.get, columns))


def _documents(table: Table, rows: Sequence[Row]) -> list[Fields]:
    columns, size = table.columns, len(table.key)
    nested = JSON_COLUMNS.intersection(columns)
    documents = []
    for row in rows:
        document = dict(zip(columns, row, strict=True), _id=" ".join(map(str, row[:size])))
        for name in nested:
            document[name] = document[name] and orjson.loads(document[name])
        for priced in (document, *document.get("offers", ())):
            for name in MONEY_COLUMNS:
                if priced.get(name) is not None:
                    priced[name] = _decimal128(priced[name])
        documents.append(document)
    return documents


def _decimal128(price: object) -> Decimal128:
    try:
        return Decimal128(str(price))
    except ArithmeticError:
        raise Refused(f"MongoDB cannot hold the price {price} exactly: it keeps 34 digits") from None
