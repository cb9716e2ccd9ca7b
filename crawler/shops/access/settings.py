"""A shop's section of the rules file, with its secrets looked up in this process's environment."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from crawler.digests import digest_of
from crawler.errors import WrongUsage
from crawler.fetch.sessions.cookies import parse_cookies
from crawler.urls import is_secret_name, remember_secret

if TYPE_CHECKING:
    from crawler.extract.rules.access import Login, Values
    from crawler.extract.rules.file import RulesFile


@dataclass(frozen=True, kw_only=True, repr=False)
class ShopSettings:
    shop: str
    name: str  # a digest of the section as it is written, so with no secret in it
    cookies: dict[str, str]
    headers: dict[str, str]
    secret_names: frozenset[str]  # of those cookies and headers
    login: "Login | None"
    fields: dict[str, str]  # of the login form

    @property
    def account(self) -> str:
        return digest_of(self.login and self.login.url, sorted(self.fields.items()))


def rules_file(text: str) -> "RulesFile":
    from crawler.extract import rules  # its selector engines are slow to import, and most jobs have no rules

    return rules.parse_file(text)


def settings_for(options: Mapping[str, str], url: str) -> ShopSettings | None:
    """None if the shop has only rules, or no section. Raises WrongUsage if a secret is missing."""
    text = options.get("site")
    shop = text and rules_file(text).section_for(url)
    return _resolved(text, shop) if shop else None


@lru_cache(maxsize=1024)
def _resolved(text: str, shop: str) -> ShopSettings | None:
    access = rules_file(text).access[shop]
    if not (access.cookies or access.headers or access.login):
        return None
    cookies, headers = _looked_up(access.cookies, shop), _looked_up(access.headers, shop)
    secret_names = {
        name
        for name, value in (access.cookies | access.headers).items()
        if not isinstance(value, str) or is_secret_name(name)
    }
    for name in [name for name in headers if name.lower() == "cookie"]:  # as copied from a browser
        pasted = parse_cookies(headers.pop(name))
        cookies, secret_names = pasted | cookies, secret_names | pasted.keys()
    return ShopSettings(
        shop=shop,
        name=digest_of(shop, access),
        cookies=cookies,
        headers=headers,
        secret_names=frozenset(secret_names),
        login=access.login,
        fields=_looked_up(access.login.fields, shop) if access.login else {},
    )


def _looked_up(values: "Values", shop: str) -> dict[str, str]:
    found = {}
    for name, value in values.items():
        if isinstance(value, str):
            found[name] = value
            continue
        secret = found[name] = os.environ.get(value.variable, "").strip("\r\n")
        needed = f"the rules file takes {name!r} for {shop} from the environment variable {value.variable}"
        if not secret:
            raise WrongUsage(f"{needed}, which is not set")
        if any(character < " " for character in secret):
            raise WrongUsage(f"{needed}, which must be one line")
        remember_secret(secret)
    return found
