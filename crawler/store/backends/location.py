"""What a STORE_URL points at, and how to name it without its secrets."""

import re
from pathlib import Path
from urllib.parse import unquote

from crawler.data_folder import user_path
from crawler.errors import WrongUsage

_KINDS = {
    "sqlite": "sqlite",
    "postgresql": "postgresql",
    "postgres": "postgresql",
    "mongodb": "mongodb",
    "mongodb+srv": "mongodb",
}
_FORMS = "a file's path, sqlite:///FILE, postgresql://HOST/DATABASE or mongodb://HOST/DATABASE"
_SECRET_OPTION = re.compile(r"(?i)[?&]\w*(?:password|secret|properties)\w*=([^&]*)")


def kind_of(url: str) -> str:
    """`sqlite`, `postgresql` or `mongodb`."""
    scheme, separator, _ = url.partition("://")
    if not separator:
        # Taken as a path, a mistyped URL or a libpq string would put a password in a file's name.
        if not url.strip() or re.match(r"(?i)(sqlite|postgres\w*|mongodb):|:memory:$|.*\bpassword=", url):
            raise WrongUsage(f"STORE_URL must be {_FORMS}")
        return "sqlite"
    if scheme not in _KINDS:
        raise WrongUsage(f"STORE_URL must be {_FORMS}, not {scheme}://")
    return _KINDS[scheme]


def sqlite_path(url: str) -> Path:
    if "://" in url:
        if not re.match(r"sqlite:///.", url):
            raise WrongUsage("An SQLite URL is sqlite:///relative.db or sqlite:////absolute.db")
        url = url.removeprefix("sqlite:///")
    return user_path(url).resolve()


def describe(url: str) -> str:
    """The location for a message: a file's absolute path, or a URL without its login and options."""
    if kind_of(url) == "sqlite":
        return str(sqlite_path(url))
    scheme, _, rest = _SECRET_OPTION.sub("?", url).partition("://")
    return f"{scheme}://{rest.rpartition('@')[2].partition('?')[0]}"


def hide_secrets(message: str, url: str) -> str:
    """Hides the URL's passwords in a driver's message, which quotes a URL that it cannot parse."""
    login = _SECRET_OPTION.sub("?", url).partition("://")[2].rpartition("@")[0]
    secrets = [login.partition(":")[2], *_SECRET_OPTION.findall(url)]
    # A driver splits a password at any delimiter that was not percent-encoded.
    secrets += [piece for secret in secrets for piece in re.split(r"[@/?:,&=]", secret)]
    for secret in sorted({*secrets, *map(unquote, secrets)} - {""}, key=len, reverse=True):
        message = re.sub(rf"(?i)(?<!\w){re.escape(secret)}(?!\w)", "***", message)
    return message
