import pytest

from crawler.fetch.rendering.need import need_from


@pytest.mark.parametrize(
    ("outcomes", "need"),
    [
        ({"gained": 1}, ""),
        ({"gained": 3}, "needed"),
        ({"gained": 3, "plain": 50}, ""),
        ({"vain": 3}, ""),
        ({"vain": 10}, "useless"),
        ({"vain": 10, "gained": 1}, "sometimes"),
        ({"vain": 10, "gained": 11}, "needed"),
    ],
)
def test_only_pages_that_mostly_gain_make_a_site_need_the_browser(outcomes, need):
    assert need_from(**outcomes) == need
