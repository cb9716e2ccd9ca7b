"""The arguments that spiders and `seed` take, checked before anything is fetched."""

import atexit
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from crawler.data_folder import user_path
from crawler.digests import digest_of
from crawler.errors import WrongUsage
from crawler.frontier.job import job_name
from crawler.seeds.link_scope import parse_domains
from crawler.seeds.url_lists import read_urls
from crawler.urls import start_url

MEANINGS = {
    "url": "where to start: a search, a category, a product or a home page",
    "urls": "a file of such URLs",
    "query": "words for the start page's search form",
    "job": "the job's name (default: default)",
    "site": "a rules file, such as `teach` writes",
    "only": "prices or products, for a run that leaves out the rest",
    "incremental": "1 or cards, to skip what has not changed (default: 0)",
    "render": "auto, always or never: whether to use a browser (default: auto)",
    "max_pages": "the most pages to fetch from these start pages",
    "depth": "how many links deep `links` goes",
    "domains": "the sites that `links` follows",
    "redis_key": "the scrapy-redis feed of start URLs (default: SPIDER:start_urls)",
}
_INCREMENTAL = {"1": "1", "true": "1", "yes": "1", "cards": "cards", "0": "0", "false": "0", "no": "0"}
_CHOICES = {"render": ("auto", "always", "never"), "only": ("prices", "products")}
_LONGEST_RULES = 2**20


@dataclass(frozen=True, slots=True)
class Arguments:
    job: str
    urls: Sequence[str]
    file: Path | None
    options: Mapping[str, str]  # they travel with the start pages to every worker

    @classmethod
    def parse(cls, given: Mapping[str, Any], more_urls: Sequence[str] = ()) -> Self:
        for name in given:
            if name not in MEANINGS and not name.startswith("_"):  # scrapyd adds _job and _version
                guess = get_close_matches(name, MEANINGS, n=1)
                hint = f"did you mean {guess[0]!r}?" if guess else f"choose from {', '.join(MEANINGS)}"
                raise WrongUsage(f"there is no argument {name!r}; {hint}")
        texts = {name: str(value) for name, value in given.items()}
        urls = [start_url(url) for url in (*([texts["url"]] if "url" in texts else []), *more_urls)]
        file = user_path(texts["urls"]) if "urls" in texts else None
        if file and not file.exists():
            raise WrongUsage(f"there is no file {file}")
        return cls(job_name(texts.get("job", "default")), urls, file and _rereadable(file), _options(texts))

    @property
    def has_start_pages(self) -> bool:
        return bool(self.urls or self.file)

    @property
    def source(self) -> str:
        """The same for the same command, wherever it is typed again."""
        return digest_of(self.urls, self.file and self.file.name)

    def start_urls(self) -> Iterator[str]:
        yield from self.urls
        if self.file:
            yield from read_urls(self.file)


def read_rules(path: str) -> str:
    """The text of a rules file that has been found free of mistakes."""
    from crawler.extract import rules

    try:
        with user_path(path).open(encoding="utf-8-sig") as file:
            text = file.read(_LONGEST_RULES)
        rules.parse(text)
    except OSError as error:
        raise WrongUsage(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise WrongUsage(f"{path} must be saved as UTF-8") from None
    except WrongUsage as error:
        raise WrongUsage(f"{path}: {error}") from None
    return text


def _rereadable(file: Path) -> Path:
    """A pipe is copied, since a list may be read twice: first for its shops, and then for its pages."""
    if file.is_file() or file.is_dir():
        return file
    copy = Path(tempfile.mkdtemp(), file.name)
    atexit.register(shutil.rmtree, copy.parent, ignore_errors=True)
    with file.open("rb") as pipe, copy.open("wb") as out:
        shutil.copyfileobj(pipe, out)
    return copy


def _options(texts: Mapping[str, str]) -> dict[str, str]:
    plain = ("query", "render", "only", "max_pages", "depth")
    options = {name: texts[name].strip() for name in plain if name in texts}
    if options.get("query") == "":
        raise WrongUsage("query is empty; leave it out to crawl the whole catalogue")
    for name, choices in _CHOICES.items():
        if options.get(name, choices[0]) not in choices:
            raise WrongUsage(f"{name} must be one of {', '.join(choices)}, not {options[name]!r}")
    for name, least in (("max_pages", 1), ("depth", 0)):
        value = options.get(name, str(least))
        if not (value.isascii() and value.isdigit() and len(value) < 15 and int(value) >= least):
            raise WrongUsage(f"{name} must be a whole number, {least} or more, not {value!r}")
    if (switch := texts.get("incremental")) is not None:
        if switch.lower() not in _INCREMENTAL:
            raise WrongUsage(f"incremental must be 1, cards or 0, not {switch!r}")
        options["incremental"] = _INCREMENTAL[switch.lower()]
    if "domains" in texts:
        options["domains"] = parse_domains(texts["domains"])
    if "site" in texts:
        options["site"] = read_rules(texts["site"])
    return options
