"""Records for the store's tests, and a way into a database behind the store's back."""

import sqlite3
from contextlib import closing

import pytest

from crawler.items import Comment, Product
from crawler.store.backends.location import kind_of, sqlite_path
from crawler.store.tables import READABLE

URL = "https://shop.example/p/1"
LONG = "The battery lasts two full days, and the screen stays readable in bright sunlight."


def only(*kinds):
    return pytest.mark.parametrize("server", kinds, indirect=True)


def at(minute):
    return f"2025-03-01T10:{minute:02}:00.000+00:00"


def product(minute=0, url=URL, **fields):
    return Product(url=url, fetched_at=at(minute), **fields)


def comment(body=None, minute=0, url=URL, **fields):
    return Comment(product_url=url, body=body, fetched_at=at(minute), **fields)


def column(store, table, name, job=None):
    return [row[name] for row in store.rows(table, job)]


def contents(store):
    return {table: list(store.rows(table)) for table in READABLE}, store.report("job")


def as_user(url, **commands):
    """Runs the command that is given for this kind of database, and returns its result."""
    kind = kind_of(url)
    if kind == "mongodb":
        import pymongo

        with pymongo.MongoClient(url) as client:
            return client.get_default_database().command(commands[kind])
    if kind == "sqlite":
        connection = sqlite3.connect(sqlite_path(url), isolation_level=None)
    else:
        import psycopg

        connection = psycopg.connect(url, autocommit=True)
    with closing(connection):
        cursor = connection.execute(commands.get(kind) or commands["sql"])
        return cursor.fetchall() if cursor.description else None
