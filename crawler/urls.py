"""When two URLs are the same page, and when a URL is fit to start from."""

import re
from urllib.parse import urlsplit

from yarl import URL

from crawler.errors import WrongUsage

# Only names that never choose content: `ref` and `source` do on some sites.
_TRACKING = re.compile(
    r"(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium|content)|gclid|gclsrc|gad_source|gad_campaignid|gbraid"
    r"|wbraid|dclid|fbclid|msclkid|ttclid|twclid|yclid|igshid|srsltid|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc"
    r"|_hsmi|_pos|_sid|_ss|_psq|_fid)(=|$)",
    re.IGNORECASE,
)
_HOST = re.compile(r"[\w.:-]+", re.ASCII)


def without_tracking(url: str) -> str:
    """The URL less its fragment and tracking parameters, and otherwise as it was written."""
    address, _, query = url.partition("#")[0].partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"{address}?{kept}" if kept else address


def page_address(written: str, base: str | None = None) -> str | None:
    """A link's target as it goes over the wire, less login, fragment and tracking; None if not HTTP."""
    path, mark, query = written.strip().partition("?")
    try:
        url = URL(path.replace("\\", "/") + mark + query)
        if base:
            url = URL(base, encoded=True).join(url)
        if url.scheme not in ("http", "https") or not _HOST.fullmatch(url.raw_host or ""):
            return None
        port = "" if url.is_default_port() else f":{url.port}"
        return without_tracking(f"{url.scheme}://{url.host_subcomponent}{port}{url.raw_path_qs}")
    except (ValueError, IndexError):
        return None


def site_of(address: str) -> str:
    """The host and port of a `page_address`. With or without www, it is one site."""
    return address.split("/", 3)[2].removeprefix("www.")


def without_secrets(url: str) -> str:
    """The URL with any password hidden, for logs and messages."""
    # A password may hold a slash that should have been escaped; but a page's path may hold an @.
    password = "[^/]*" if re.search("https?://", url) else ".*"
    url = re.sub(rf"(://[^/:@]*):{password}@", r"\1:***@", url)
    return re.sub(r"(?i)([?&]\w*password=)[^&]*", r"\1***", url)


def start_url(text: str) -> str:
    """The URL that a user typed, ready to request."""
    from w3lib.url import safe_url_string  # it loads an HTTP client, which the pool's children do not need

    try:
        url = safe_url_string(text.strip())
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and re.fullmatch(r"[\w.:-]+", parts.hostname or "")
    except ValueError:
        usable = False
    if not usable:
        raise WrongUsage(
            f"{without_secrets(text)!r} is not a web address such as https://shop.example/search?q=phone"
        )
    if "@" in parts.netloc:  # it would be queued, stored and exported with every product's URL
        raise WrongUsage(
            f"{without_secrets(url)} holds a login; give that to each worker as the settings"
            " HTTPAUTH_USER, HTTPAUTH_PASS and HTTPAUTH_DOMAIN"
        )
    return url
