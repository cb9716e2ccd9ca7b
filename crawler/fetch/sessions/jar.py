"""One site's cookies, as a worker's copy of a hash in Redis. See frontier/lua/cookies.lua."""

import asyncio
import secrets
from http.cookiejar import Cookie
from inspect import signature

import orjson
from scrapy.http.cookies import CookieJar

from crawler.fetch.sessions.rfc6265 import StrictCookieJar
from crawler.fetch.sessions.shared_call import SharedCall
from crawler.frontier.job import Job

_COOKIE = "cookie:"  # begins the field of a cookie; the others are notes on the session
DORMANT = "dormant"  # a note: the shop may have forgotten what the session had chosen
_ARGUMENTS = tuple(signature(Cookie).parameters)
_IDLE_MS = 600_000  # shops end an idle session after 15 minutes or more


class SharedJar:
    """Change `cookies` in place, and then call `take_changes`. They are sent by `save` or `refresh`."""

    def __init__(self, job: Job, run: int, name: str, *, is_for_shop: bool = False) -> None:
        """A shop's run may be resumed days later, so its cookies never expire; an idle jar gets DORMANT."""
        self.run = run  # 0 before there is one, when the jar is only this worker's
        self.cookies = StrictCookieJar() if is_for_shop else CookieJar()
        self._job = job
        self._name = name
        self._is_for_shop = is_for_shop
        self._fields: dict[str, str] = {}
        self._version = b""
        self._changes: dict[str, str] = {}  # unsent; an empty value deletes
        self._defaults: dict[str, str] = {}  # unsent, and to be set only where Redis has none
        self._is_writing = False
        self._sync = SharedCall(self._exchange)
        self._last_read: tuple[int, asyncio.Task[None]] | None = None

    @property
    def has_unsent(self) -> bool:
        return bool(self._changes or self._defaults)

    def note(self, name: str) -> str | None:
        """A fact about the session, which is shared as its cookies are."""
        return self._fields.get(name) or None

    def notes(self, prefix: str) -> list[str]:
        return [name for name, value in self._fields.items() if value and name.startswith(prefix)]

    def set_note(self, name: str, value: str) -> None:
        """An empty value removes it."""
        self._fields[name] = self._changes[name] = value

    def set_note_if_absent(self, name: str, value: str) -> None:
        if name not in self._fields:
            self._fields[name] = self._defaults[name] = value

    def inherit(self, other: "SharedJar") -> None:
        """Takes the cookies of another jar, except where this one has its own."""
        missing = {field: value for field, value in other._cookie_fields() if field not in self._fields}
        self._defaults |= missing
        self._load(self._fields | missing)

    def take_changes(self) -> None:
        now = {}
        for cookie in self.cookies:
            if self._is_for_shop:
                cookie.expires = None
            now[f"{_COOKIE}{cookie.domain} {cookie.path} {cookie.name}"] = _packed(cookie)
        for field in [field for field, _ in self._cookie_fields() if field not in now]:
            del self._fields[field]
            self._changes[field] = ""
        self._changes |= {field: value for field, value in now.items() if self._fields.get(field) != value}
        self._fields |= now

    async def save(self) -> None:
        """Returns once Redis has every change so far, also one that another page has already sent off."""
        if self.has_unsent or self._is_writing:
            await asyncio.shield(self._sync.next())

    async def refresh(self, claims: int) -> None:
        """Reads what other workers have set. Once is enough for all pages in hand after so many claims."""
        if self._last_read is None or self._last_read[0] != claims:
            self._last_read = (claims, self._sync.next())
        if not self._last_read[1].done():
            await asyncio.shield(self._last_read[1])

    async def _exchange(self) -> None:
        if not self.run:
            return
        changes, defaults, self._changes, self._defaults = self._changes, self._defaults, {}, {}
        self._is_writing = bool(changes or defaults)
        self._version, *whole = await self._job.call(
            "cookies",
            run=self.run,
            jar=self._name,
            known=self._version,
            version=secrets.token_hex(6),
            changes=list(changes.items()),
            defaults=list(defaults.items()),
            idle_ms=_IDLE_MS if self._is_for_shop else None,
        )
        self._is_writing = False
        if whole:
            texts = [text.decode() for text in whole[0]]
            stored = dict(zip(texts[::2], texts[1::2], strict=True))
            self._load(self._defaults | stored | self._changes)

    def _load(self, fields: dict[str, str]) -> None:
        self._fields = {field: value for field, value in fields.items() if value}
        self.cookies.clear()
        for _, packed in self._cookie_fields():
            self.cookies.set_cookie(Cookie(**orjson.loads(packed)))

    def _cookie_fields(self) -> list[tuple[str, str]]:
        return [(field, value) for field, value in self._fields.items() if field.startswith(_COOKIE)]


def _packed(cookie: Cookie) -> str:
    """The arguments that make it again."""
    attributes = {name.lstrip("_"): value for name, value in vars(cookie).items()}
    return orjson.dumps({name: attributes[name] for name in _ARGUMENTS}).decode()
