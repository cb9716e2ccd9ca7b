import pytest

from crawler.fetch.rendering.need import need_from


@pytest.mark.parametrize(
    ("outcomes", "need"),
    [
        ({"gained": 1}, ""),
        ({"gained": 3}, "needed"),
        ({"gained": 3, "plain": 50}, ""),
        ({"no_gain": 3}, ""),
        ({"no_gain": 10}, "useless"),
        ({"no_gain": 10, "gained": 1}, "sometimes"),
        ({"no_gain": 10, "gained": 11}, "needed"),
    ],
)
def test_only_pages_that_mostly_gain_make_a_site_need_the_browser(outcomes, need):
    assert need_from(**outcomes) == need
