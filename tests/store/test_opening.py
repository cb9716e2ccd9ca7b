"""Opening, migrating, and the one line that says why a database cannot be used."""

import os
import shutil
import socket
import sqlite3
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from crawler.errors import CannotRun, WrongUsage
from crawler.store import StoreUnavailable, describe, open_store
from crawler.store.backends import schema
from tests.servers.databases import PASSWORD
from tests.store.samples import URL, as_user, column, only, product

NEXT = schema.VERSION + 1


def refusal(url, **options):
    with pytest.raises(StoreUnavailable) as caught:
        open_store(url, **options)
    line = str(caught.value)
    assert "\n" not in line
    assert "s3cret" not in line
    return line


@pytest.fixture
def next_version(tmp_path, monkeypatch):
    """Calling this installs a release whose schema has one more step."""

    def install(sql="ALTER TABLE products ADD note TEXT;\nUPDATE products SET name = 'mi;grated';\n"):
        folder = shutil.copytree(str(schema.MIGRATIONS), tmp_path / f"{len(sql)}")
        (folder / f"{NEXT}.sqlite.sql").write_text(sql)
        (folder / f"{NEXT}.postgresql.sql").write_text(sql)
        update = '{"q": {}, "u": {"$set": {"name": "mi;grated"}}, "multi": true}'
        (folder / f"{NEXT}.mongodb.json").write_text(f'[{{"update": "products", "updates": [{update}]}}]')
        monkeypatch.setattr(schema, "MIGRATIONS", folder)
        monkeypatch.setattr(schema, "VERSION", NEXT)

    return install


def test_opening_migrates_an_older_database_and_an_older_program_refuses_it(
    store, url, next_version, monkeypatch
):
    store.write("job", 1, [[product()]])
    next_version()
    for create in (False, True):
        with open_store(url, create=create) as upgraded:
            assert (upgraded.id, column(upgraded, "products", "name")) == (store.id, ["mi;grated"])
    monkeypatch.undo()
    assert "newer version" in refusal(url)
    assert "newer version" in refusal(url, create=False)


@only("sqlite", "postgresql")
def test_a_migration_that_fails_halfway_leaves_nothing_behind(store, url, next_version):
    next_version("ALTER TABLE products ADD note TEXT;\nSELECT * FROM absent;\n")
    assert "absent" in refusal(url)
    next_version()
    open_store(url).close()


def test_writers_that_make_a_database_at_once_agree_on_its_id(server, url):
    def open_and_close(url):
        with open_store(url) as store:
            return store.id

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(open_and_close, [url] * 4))) == 1
    assert open_and_close(server.fresh_url()) != open_and_close(url)


def test_a_reader_makes_nothing_and_another_programs_table_is_left_alone(url):
    for _ in range(2):
        assert refusal(url, create=False).endswith(("no such file", "nothing has been crawled into it"))
    as_user(
        url, sql="CREATE TABLE products (a TEXT)", mongodb={"insert": "products", "documents": [{"a": 1}]}
    )
    assert "already exists" in refusal(url)


def test_a_file_that_is_no_database_is_refused_and_kept(tmp_path):
    notes = tmp_path / "notes.txt"
    notes.write_text("shopping list\n" * 100)
    assert refusal(str(notes)) == f"Cannot use the database {notes}: file is not a database"
    assert notes.read_text() == "shopping list\n" * 100
    assert str(tmp_path) in refusal(str(tmp_path))
    assert str(notes) in refusal(str(notes / "crawl.db"))


@contextmanager
def bound_by_permissions():
    user = os.geteuid()
    os.seteuid(user or 65534)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.mark.parametrize(("folder_mode", "file_mode"), [(0o777, 0o444), (0o555, 0o666)])
def test_a_read_only_file_or_folder_is_refused(folder_mode, file_mode):
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "crawl.db")
        open_store(str(file)).close()
        file.chmod(file_mode)
        file.parent.chmod(folder_mode)
        with bound_by_permissions():
            assert "readonly" in refusal(str(file))


def test_a_user_who_is_reading_the_file_holds_nothing_up(tmp_path):
    file = tmp_path / "new folder" / "odd?#%20.db"
    open_store(str(file)).close()
    with closing(sqlite3.connect(file, isolation_level=None)) as user:
        user.execute("BEGIN").execute("SELECT * FROM products").fetchall()
        with open_store(str(file)) as store:
            store.write("job", 1, [[product()]])
            assert column(store, "products", "url") == [URL]


@only("postgresql")
def test_postgresql_that_may_only_be_read_serves_readers_and_refuses_writers(store, url):
    as_user(url, sql=f"CREATE ROLE analyst LOGIN PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
    for reading, cause in [
        (url.replace("crawler:", "analyst:"), "permission denied"),
        (url + "?options=-c%20default_transaction_read_only%3Don", "read-only transaction"),
    ]:
        assert cause in refusal(reading)
        with open_store(reading, create=False) as reader:
            assert reader.id == store.id


@only("postgresql", "mongodb")
def test_a_wrong_password_or_an_absent_server_is_named_without_the_password(server, url, monkeypatch):
    monkeypatch.setattr(f"crawler.store.backends.{server.kind}.CONNECT_SECONDS", 1)
    login = f"{server.kind}://crawler:s3cret-wrong@127.0.0.1"
    assert "authentication failed" in refusal(f"{login}:{server.port}/crawl").lower()
    with socket.socket() as unlistening:
        unlistening.bind(("127.0.0.1", 0))
        assert "refused" in refusal(f"{login}:{unlistening.getsockname()[1]}/crawl")
    refusal(f"{server.kind}://crawler:s3cret%zz@127.0.0.1:{server.port}/crawl")


@pytest.mark.parametrize(("kind", "driver"), [("postgresql", "psycopg"), ("mongodb", "pymongo")])
def test_a_missing_driver_says_what_to_install(kind, driver, monkeypatch):
    monkeypatch.setitem(sys.modules, driver, None)
    monkeypatch.delitem(sys.modules, f"crawler.store.backends.{kind}", raising=False)
    assert f"pip install '.[{kind}]'" in refusal(f"{kind}://db.example/crawl")


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("data/crawl.db", "{here}/data/crawl.db"),
        ("sqlite:///crawl.db", "{here}/crawl.db"),
        ("sqlite:////srv/crawl.db", "/srv/crawl.db"),
        ("postgres://me:s3c@r/e?t@db.example:5432/shop", "postgres://db.example:5432/shop"),
        ("postgresql://db.example/shop?password=s3c@ret&sslmode=require", "postgresql://db.example/shop"),
        ("mongodb://me:s3cret@a.example,b.example/shop?tls=true", "mongodb://a.example,b.example/shop"),
    ],
)
def test_a_location_is_described_without_its_secrets(url, shown):
    assert describe(url) == shown.format(here=Path.cwd())


@pytest.mark.parametrize(
    "url",
    ["", "mysql://me:s3cret@db/x", "postgresql:/me:s3cret@db/x", "host=db password=s3cret", "sqlite://a"],
)
def test_what_is_no_store_url_is_wrong_usage(url):
    with pytest.raises(CannotRun) as caught:
        open_store(url)
    assert caught.type is WrongUsage
    assert "s3cret" not in str(caught.value)
