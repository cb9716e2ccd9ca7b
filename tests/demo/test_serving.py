import json
import subprocess
import sys
from argparse import ArgumentParser
from dataclasses import replace

import pytest
import requests

from crawler.demo import DemoShop, Options, add_arguments, from_arguments
from crawler.errors import CannotRun
from tests.demo.visitor import get


def test_the_log_holds_path_status_and_headers():
    with DemoShop() as shop:
        for path in ("/robots.txt", "/search?q=a%20phone", "/missing"):
            get(shop.url + path, headers={"User-Agent": "tester"})
    assert len(shop.requests) == 3
    assert [(r.path, r.status) for r in shop.page_requests] == [
        ("/search?q=a%20phone", 200),
        ("/missing", 404),
    ]
    assert shop.requests[0].headers["user-agent"] == "tester"
    shop.clear_log()
    assert not shop.requests


def test_the_log_can_be_switched_off():
    with DemoShop(log=False) as shop:
        assert get(shop.url).ok
    assert not shop.requests


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has 127.0.0.2 without setting it up")
def test_a_second_shop_can_be_another_host():
    with DemoShop() as first, DemoShop(host="127.0.0.2", port=first.port) as second:
        assert f'href="http://127.0.0.2:{first.port}/"' in get(second.url).text
        assert not first.requests


def test_a_closed_shop_is_unreachable_and_can_reopen_at_the_same_address():
    with DemoShop() as shop:
        url = shop.url
        assert get(url).ok
    with pytest.raises(requests.ConnectionError):
        get(url)
    with shop:
        assert get(url).ok


def test_a_busy_port_or_an_unwritable_log_is_one_line_of_cause(tmp_path):
    with DemoShop() as shop, pytest.raises(CannotRun, match="in use"), DemoShop(port=shop.port):
        pass
    with pytest.raises(CannotRun, match="cannot write"), DemoShop(log_file=tmp_path):
        pass


def test_flags_become_options():
    parser = ArgumentParser()
    add_arguments(parser)
    assert from_arguments(parser.parse_args([])) == Options()
    given = parser.parse_args(["--style", "app", "--reviews", "1", "2", "--rate-limit", "2.5"])
    assert from_arguments(given) == replace(Options(), style="app", reviews=(1, 2), rate_limit=2.5)
    assert "--review-cap N" in parser.format_help()


def test_its_own_process_serves_without_scrapy_logs_to_a_file_and_ends_on_sigterm(tmp_path):
    log, imports = tmp_path / "requests.jsonl", tmp_path / "imports.txt"
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "crawler.demo",
        "--products",
        "3",
        "--request-log",
        log,
    ]
    with (
        imports.open("w") as stderr,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=stderr, text=True) as process,
    ):
        try:
            assert "3 products" in get(process.stdout.readline().strip(), headers={"X-Name": "Zoë"}).text
        finally:
            process.terminate()
    assert process.returncode == 0
    entry = json.loads(log.read_text())
    assert (entry["path"], entry["status"], entry["headers"]["Accept"]) == ("/search?q=phone", 200, "*/*")
    assert "aiohttp" in imports.read_text()
    assert "scrapy" not in imports.read_text()
