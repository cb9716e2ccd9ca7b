"""Templates in whole crawls: shared through Redis, kept for the next run, and of no effect on records."""

from contextlib import closing

import pytest

from tests.support.cli import Cli
from tests.support.contents import assert_stored_exactly


def lessons(redis_server):
    return [
        each
        for key in redis_server.client.keys("*:templates:*")
        for each in redis_server.client.zrange(key, 0, -1)
    ]


def stored(cli):
    return {
        table: sorted(
            repr({name: value for name, value in dict(row).items() if not name.endswith(("_at", "_seen"))})
            for row in cli.rows(table)
        )
        for table in ("products", "comments")
    }


@pytest.mark.parametrize("style", ["schema", "plain"])
def test_the_database_is_the_same_with_them_and_without(style, fleet, open_shop, redis_server, tmp_path):
    shop = open_shop(style=style, products=12, reviews=(60, 90), padding=3000)

    fleet.crawl(shop.search_url)
    with closing(Cli(tmp_path / "other")) as other:
        other.crawl(shop.search_url, CRAWLER_TEMPLATES=False)
        assert stored(fleet) == stored(other)

    assert_stored_exactly(fleet, shop)
    assert {each.split(b'"')[1] for each in lessons(redis_server)} >= {
        b"menu",
        b"layout",
        b"review",
        b"frame",
    }


def test_the_next_run_takes_them_up_and_checks_them(fleet, open_shop, redis_server):
    shop = open_shop(products=12, reviews=(60, 90))
    fleet.crawl(shop.search_url)
    (key,) = redis_server.client.keys("*:templates:*")
    assert redis_server.client.ttl(key) > 29 * 24 * 3600
    for lesson, place in redis_server.client.zrange(key, 0, -1, withscores=True):
        redis_server.client.zrem(key, lesson)
        redis_server.client.zadd(key, {lesson.replace(b",5.0,", b",1.0,"): place})

    fleet.crawl(shop.search_url)

    assert any(each.startswith(b'["review refuted"') for each in lessons(redis_server))

    fleet.run("forget", "--job", "default", "--yes")
    assert lessons(redis_server) == []
