"""The crawls that the page has started, kept in the data folder so that each can be run again."""

import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

import orjson
from scrapy.settings import BaseSettings

from crawler.data_folder import data_folder, private_subfolder
from crawler.errors import WrongUsage
from crawler.frontier.job import job_name
from crawler.items import shop_of
from crawler.store.export import replacing

_FOLDER = "crawls"
_LONGEST_STEM = 80


@dataclass(frozen=True)
class Plan:
    url: str
    query: str = ""
    only: str = ""


def argument_words(arguments: Mapping[str, object]) -> list[str]:
    """`-a NAME=VALUE` for each that is not empty."""
    return [word for name, value in arguments.items() if value for word in ("-a", f"{name}={value}")]


class Plans:
    """JOB.json has a job's plan, JOB.toml its rules, and JOB.log what its last crawl printed."""

    def __init__(self, settings: BaseSettings) -> None:
        self._settings = settings

    def of(self, job: str) -> Plan | None:
        try:
            return Plan(**orjson.loads(self.file(job, "json").read_bytes()))
        except (OSError, ValueError, TypeError, WrongUsage):
            return None

    def rules_of(self, job: str) -> bytes:
        file = self.file(job, "toml")
        return file.read_bytes() if file.exists() else b""

    def job_for(self, plan: Plan, taken: Collection[str]) -> str:
        """A job named after the shop. The same search gets the same job, so its runs are compared."""
        stem = re.sub(r"[^a-z0-9.]+", "-", shop_of(plan.url)).strip("-.")[:_LONGEST_STEM] or "shop"
        for number in count(1):
            job = stem if number == 1 else f"{stem}-{number}"
            saved = self.of(job)
            if (saved.url, saved.query) == (plan.url, plan.query) if saved else job not in taken:
                break
        return job

    def save(self, job: str, plan: Plan, rules: bytes) -> None:
        private_subfolder(self._settings, _FOLDER)
        for kind, content in (("toml", rules), ("json", orjson.dumps(asdict(plan)))):
            with replacing(self.file(job, kind)) as unfinished:
                unfinished.write_bytes(content)

    def words(self, job: str, plan: Plan) -> list[str]:
        """The command that crawls it."""
        site = self.file(job, "toml") if self.rules_of(job) else ""
        return ["crawl", "shop", *argument_words(asdict(plan) | {"job": job, "site": site})]

    def files_of(self, job: str | None, shop: str | None) -> list[Path]:
        """The files of one job's crawl or of one shop's. None stands for any job or shop."""
        jobs = sorted(file.stem for file in (data_folder(self._settings) / _FOLDER).glob("*.json"))
        chosen = (
            each
            for each in jobs
            if job in (None, each) and (plan := self.of(each)) and shop in (None, shop_of(plan.url))
        )
        files = (self.file(each, kind) for each in chosen for kind in ("log", "toml", "json"))
        return [file for file in files if file.exists()]

    def file(self, job: str, kind: str) -> Path:
        return data_folder(self._settings) / _FOLDER / f"{job_name(job)}.{kind}"
