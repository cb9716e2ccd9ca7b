from crawler.frontier.snapshot import Snapshot, StageCounts
from crawler.monitor.progress import Progress


def product_line(*, searches_open):
    progress = Progress()
    for seconds, done in ((0, 0), (10, 50)):
        stages = {
            "search": StageCounts(found=3, done=3 - searches_open),
            "product": StageCounts(found=150, done=done),
        }
        rows = progress.update(Snapshot(now=seconds * 1000, stages=stages))
    return str(rows[1])


def test_time_left_is_only_a_floor_until_the_search_has_ended():
    assert product_line(searches_open=1).endswith("5.0/s, over 20 s left")
    assert product_line(searches_open=0).endswith("5.0/s, 20 s left")
