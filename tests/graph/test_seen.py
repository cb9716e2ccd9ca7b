import random

import pytest

from tests.graph.seen import SeenSet


def test_a_bloom_filter_keeps_to_four_bytes_a_url_and_its_error_rate_as_it_grows(start_redis):
    redis_server = start_redis("--appendonly", "no")
    seen, new = SeenSet(redis_server.client, 1e-4), 0
    for end in range(500, 108_001, 500):
        new += seen.offer(range(end - 500, end))
        assert end < 90_000 or seen.bytes / end <= 4

    assert len(redis_server.client.keys("*:bloom:*")) == 3
    assert 108_000 - new <= 10
    assert seen.offer(range(0, 108_000, 200)) == 0


@pytest.mark.parametrize(("first", "later"), [(0, 1e-4), (1e-4, 0), (1e-4, 1e-2)])
def test_a_run_keeps_the_seen_set_that_it_started_with(redis_server, first, later):
    seen = SeenSet(redis_server.client, first)
    seen.offer(range(100))

    seen.error_rate = later

    assert seen.offer(range(150)) == 50
    assert bool(redis_server.client.keys("*:bloom:*")) == bool(first)


@pytest.mark.parametrize("error_rate", [0, 1e-4])
def test_a_page_is_new_again_only_when_it_is_nearer_than_ever(redis_server, error_rate):
    seen, nearest, chance = SeenSet(redis_server.client, error_rate), {}, random.Random(1)
    for _ in range(150):
        page, distance = chance.randrange(25), chance.randrange(6)

        assert seen.offer([page], distance) == (distance < nearest.get(page, 99))
        nearest[page] = min(distance, nearest.get(page, 99))
