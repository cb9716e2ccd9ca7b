"""The cookies, headers and login in a shop's section of a rules file. No secret is looked up here."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from crawler.extract.rules.checks import check_known, lower_case, mistake, parse_rule, table_at
from crawler.extract.rules.selectors import Rule
from crawler.urls import page_address

ACCESS_TABLES = ("cookies", "headers", "login")

_LOGIN_KEYS = ("url", "fields", "logged_in", "check")
_HTTP_NAME = re.compile(r"[\w!#$%&'*+.^`|~\[\]-]+", re.ASCII)
_VARIABLE = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_COMPUTED_HEADERS = ("host", "content-length", "transfer-encoding", "connection")


class Secret(NamedTuple):
    variable: str  # of each worker's environment


Values = dict[str, str | Secret]


@dataclass(frozen=True, kw_only=True)
class Login:
    url: str | None  # of the page with the form. None if a cookie or a header is the login
    fields: Values
    logged_in: Rule = field(repr=False)  # matches only on a page that was made for someone logged in
    check: str | None  # the page to look for that on, if it is not on every page


@dataclass(frozen=True, kw_only=True)
class Access:
    cookies: Values
    headers: Values
    login: Login | None


def parse_access(section: dict[str, Any], prefix: str) -> Access:
    cookies, headers = (_values(section, name, prefix) for name in ("cookies", "headers"))
    for table, values in (("cookies", cookies), ("headers", headers)):
        for name in values:
            if not _HTTP_NAME.fullmatch(name):
                raise mistake(f"{prefix}{table}.{name}", "is not a name that HTTP allows")
    for name in lower_case(headers, f"{prefix}headers."):
        if name in _COMPUTED_HEADERS:
            raise mistake(f"{prefix}headers.{name}", "is set by the crawler itself")
    login = _login(table_at(section, "login", prefix), f"{prefix}login.") if "login" in section else None
    if login and not (login.url or cookies or headers):
        raise mistake(f"{prefix}login.url", "is missing; it is the page with the login form")
    return Access(cookies=cookies, headers=headers, login=login)


def _login(table: dict[str, Any], prefix: str) -> Login:
    table = lower_case(table, prefix)
    for key in table:
        check_known(key, _LOGIN_KEYS, prefix)
    for key, purpose in (
        ("url", "the page with the login form"),
        ("fields", "what to type into the form"),
        ("logged_in", "a selector for something that only a logged-in visitor sees, such as a logout link"),
    ):
        if not table.get(key) and (key == "logged_in" or table.keys() & {"url", "fields"}):
            raise mistake(prefix + key, f"is missing; it is {purpose}")
    for key in table.keys() & {"url", "check"}:
        address = table[key]
        if not isinstance(address, str) or not (address.startswith("/") or page_address(address)):
            raise mistake(prefix + key, 'must be a path such as "/account", or a whole URL')
    return Login(
        url=table.get("url"),
        fields=_values(table, "fields", prefix),
        logged_in=parse_rule(f"{prefix}logged_in", table["logged_in"]),
        check=table.get("check"),
    )


def _values(tables: dict[str, Any], name: str, prefix: str) -> Values:
    return {
        key: _value(f"{prefix}{name}.{key}", value) for key, value in table_at(tables, name, prefix).items()
    }


def _value(key: str, value: object) -> str | Secret:
    if type(value) is int:
        return str(value)
    if isinstance(value, str) and re.fullmatch(r"\$\{?[A-Z_][A-Z_\d]*\}?", value):
        raise mistake(key, 'would be sent as it stands; name a variable as { env = "NAME" }')
    if isinstance(value, str):
        if any(character < " " for character in value):
            raise mistake(key, "must be one line")
        return value
    given = lower_case(value, f"{key}.") if isinstance(value, dict) else {}
    if list(given) != ["env"]:
        raise mistake(key, 'must be a text in quotes, or { env = "NAME" } for a secret')
    if not isinstance(given["env"], str) or not _VARIABLE.fullmatch(given["env"]):
        raise mistake(f"{key}.env", "must be the name of an environment variable, without a $")
    return Secret(given["env"])
