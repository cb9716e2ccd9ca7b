"""The commands that the page tells a user to type, with the settings that they need to reach a job."""

import shlex
import socket
from pathlib import Path
from typing import NamedTuple

from scrapy.settings import SETTINGS_PRIORITIES, BaseSettings

from crawler.data_folder import data_folder
from crawler.frontier.snapshot import Snapshot
from crawler.monitor.lines import crawl_words, spider_for, typed
from crawler.store import describe
from crawler.store.writer.loop import store_url
from crawler.urls import without_secrets
from crawler.wording import STAGE_ORDER


class Advice(NamedTuple):
    command: str
    note: str = ""


def to_crawl(job: str, snapshot: Snapshot, start_hosts: set[str], settings: BaseSettings) -> Advice | None:
    """The command that resumes the job, or None if another project's spider runs it."""
    if not set(snapshot.stages) <= set(STAGE_ORDER):
        return None
    if job == "demo" and {host.partition(":")[0] for host in start_hosts} == {"127.0.0.1"}:
        has_own_file = Path(snapshot.store_place or "").name == "demo.db"
        demo = beside_store(["demo"], Snapshot() if has_own_file else snapshot, settings)
        return Advice(demo.command, "The demo's shop stopped with its crawl, so this starts both afresh.")
    return beside_store(crawl_words(spider_for(snapshot.stages), job), snapshot, settings)


def beside_store(words: list[str], snapshot: Snapshot, settings: BaseSettings) -> Advice:
    """The command, with the settings for the job's own database, since a job refuses any other."""
    place, note = snapshot.store_place, ""
    is_at_hand = place == describe(store_url(settings)) and not _was_typed("STORE_URL", settings)
    if place and not is_at_hand:
        words = [*words, "-s", f"STORE_URL={place}"]
        note = "" if snapshot.store_machine else "Add the database's login to that URL, if it has one."
    if snapshot.store_machine and snapshot.store_machine != socket.gethostname():
        note = f"Run it on {snapshot.store_machine}, which has the database."
    # The user's shell has the dashboard's environment, but not the settings that it was given with -s.
    redis_url = without_secrets(settings["REDIS_URL"] or "")
    for name, value in (("REDIS_URL", redis_url), ("CRAWLER_DATA_DIR", data_folder(settings))):
        if _was_typed(name, settings):
            words = [*words, "-s", f"{name}={value}"]
    return Advice(typed(shlex.join(words)), note)


def _was_typed(name: str, settings: BaseSettings) -> bool:
    return bool(settings[name]) and settings.getpriority(name) == SETTINGS_PRIORITIES["cmdline"]
