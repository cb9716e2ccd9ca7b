import json
import re
import signal

import pytest
import requests

from crawler.frontier.snapshot import Snapshot, StageCounts
from crawler.monitor.dashboard.watcher import Trend
from crawler.monitor.progress import seconds_left

DATA = (
    "metrics",
    "api/status",
    "api/logs",
    "api/products",
    "api/product",
    "api/stored-jobs",
    "api/changes",
    "api/comparison",
    "api/download/products",
)


def test_another_website_can_neither_read_nor_act(job, open_dashboard):
    job.add("product", 1)
    dashboard = open_dashboard()
    for headers in (
        {"Host": "rebound.test"},
        {"Host": "localhost.rebound.test:8080"},
        {"Origin": "https://other.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert {dashboard.ask(path, headers=headers).status_code for path in DATA} == {403}
        assert dashboard.ask("api/cancel", "POST", json={}, headers=headers).status_code == 403
    assert dashboard.ask("api/cancel", "POST", data={"as": "a form"}).status_code == 403
    assert not dashboard.ask("api/cancel").ok
    assert job.look().state == "running"

    page = dashboard.ask("", headers={"Sec-Fetch-Site": "cross-site"})  # a link to it works
    assert page.ok
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert dashboard.ask("api/cancel", "POST", json={}).ok
    assert dashboard.ask("api/pause", "POST", json={}).status_code == 409
    assert dashboard.ask("api/pause?job=other", "POST", json={}).status_code == 404


def test_with_a_token_any_name_will_do_but_nothing_else(job, open_dashboard):
    job.add("product", 1)
    dashboard = open_dashboard(CRAWLER_DASHBOARD_TOKEN="open sesame")
    for given in (None, "Bearer", "Bearer open", "Basic open sesame", "Bearer öpen"):
        headers = {"Authorization": given}
        assert {dashboard.ask(path, headers=headers).status_code for path in DATA} == {401}
        assert dashboard.ask("api/pause", "POST", json={}, headers=headers).status_code == 401
    headers = {"Authorization": "Bearer open sesame", "Host": "dashboard.fleet-crawler.svc:8080"}
    assert dashboard.ask("metrics", headers=headers).ok


def test_the_command_serves_the_model_of_status_json(fleet, job):
    job.add("product", 5)
    job.end("product", 2, "failed", reason="HTTP 500")
    job.wait(lambda: job.job.control("cancel"))  # which stops its clock
    dashboard = fleet.start("dashboard", "--port", 0)
    status = fleet.start("status", "--json")
    url = re.search(r"http://127\.0\.0\.1:\d+/", dashboard.wait_to_say("The dashboard is at").stdout)[0]
    with requests.Session() as session:
        session.trust_env = False
        served = session.get(f"{url}api/status", timeout=60).json()["status"]
    assert [served] == json.loads(status.wait().stdout)["jobs"]
    assert served["failure_causes"]["HTTP 500"]["pages"] == 2
    dashboard.signal(signal.SIGTERM)
    assert dashboard.wait().stderr == ""


def test_an_address_that_others_can_reach_needs_a_token(fleet):
    assert "CRAWLER_DASHBOARD_TOKEN" in fleet.run("dashboard", "--host", "0.0.0.0", status=2).cause


def test_a_days_history_stays_small_and_covers_the_day():
    trend = Trend(Snapshot())
    for second in range(0, 86_400, 5):
        stages = {"product": StageCounts(found=900_000, done=10 * second)}
        trend.add(Snapshot(state="running", now=second * 1000, stages=stages), {})
    history = trend.history()
    assert len(history) <= 240
    assert history[-1][0] - history[0][0] > 23 * 3_600_000
    assert {rates["product"] for _, rates in history} == {10}
    assert seconds_left(trend.stages, 900_000) == pytest.approx(3605)
