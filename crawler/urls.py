"""When two URLs are the same page, what in a URL is secret, and when a URL is fit to start from."""

import re
from urllib.parse import quote, quote_plus, urlsplit

from yarl import URL

from crawler.errors import WrongUsage

# Only names that never choose content: `ref` and `source` do on some sites.
_TRACKING = re.compile(
    r"(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium|content)|gclid|gclsrc|gad_source|gad_campaignid|gbraid"
    r"|wbraid|dclid|fbclid|msclkid|ttclid|twclid|yclid|igshid|srsltid|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc"
    r"|_hsmi|_pos|_sid|_ss|_psq|_fid)(=|$)",
    re.IGNORECASE,
)
# The short names also choose content, as in ?sid=12, so they count only with a long value.
_SESSION_ID = re.compile(
    r"(?i)(j?session_?id|phpsessid|aspsessionid\w*|oscsid|zenid|sessid|cftoken|xtcsid|modsid|force_sid)="
    r"|(sid|ceid|cfid)=.{16}"
)
_SESSION_ID_IN_PATH = re.compile(r"(?i);jsessionid=[^/;]*")
_SECRET_NAME = re.compile(r"(?i)cookie|auth|sig|key|token|secret|pass|sess|credential|jwt")
_PARAMETER = re.compile(r"(?<=[?&;])([\w.\[\]%-]{1,60})=([^&#\s'\"<>]+)")
# Parameters that hold a credential whatever their value.
_KEY_PARAMETER = re.compile(
    r"(?i)(password|passwd|pwd|secret|signature|credentials?|authorization|jwt"
    r"|(api|access|auth|app|consumer|client|private|secret|subscription|licen[cs]e|preview|ws)[-_.]?(key|token))$"
)
# These may also hold a search's words, so they count only with a value that is no word or small number.
_VAGUE_PARAMETER = re.compile(r"(?i)(key|token|(^|[-_.])(auth|sig|pass|hmac))$")
_TOKEN = re.compile(r"(?=.*[\d_-]|.{16})(?!.*(\+|%20))\S{6,}")
_SHORTEST_SECRET = 6  # hiding a shorter value everywhere would shred a message, and give the value away
_HOST = re.compile(r"[\w.:-]+", re.ASCII)

_known_secrets: set[str] = set()


def without_tracking(url: str) -> str:
    """The URL less its fragment, tracking parameters and session ids, and otherwise as it was written."""
    address, _, query = url.partition("#")[0].partition("?")
    if ";" in address:
        address = _SESSION_ID_IN_PATH.sub("", address)
    pairs = filter(None, query.split("&"))
    kept = "&".join(pair for pair in pairs if not (_TRACKING.match(pair) or _SESSION_ID.match(pair)))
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


def origin_of(url: str) -> str:
    """All that stands before the path, as it is written."""
    return "/".join(url.split("/", 3)[:3])


def site_of(address: str) -> str:
    """The host and port of a `page_address`. With or without www, it is one site."""
    return address.split("/", 3)[2].removeprefix("www.")


def is_secret_name(name: str) -> bool:
    """Whether a header or cookie of this name may hold a credential."""
    return bool(_SECRET_NAME.search(name))


def remember_secret(value: str) -> None:
    """From now on this process hides it, under whatever name a page or an error repeats it."""
    for secret in (value, value.rpartition(" ")[2]):  # "Bearer TOKEN"
        if len(secret) >= _SHORTEST_SECRET:
            _known_secrets.update((secret, quote(secret, safe=""), quote_plus(secret)))


def without_secrets(text: str) -> str:
    """A URL, or a message that quotes some, with passwords and keys hidden."""
    for secret in sorted(_known_secrets, key=len, reverse=True):
        text = text.replace(secret, "***")
    # A password may hold a slash that should have been escaped; but a page's path may hold an @.
    password = r"[^/\s]*" if re.search("https?://", text) else ".*"
    text = re.sub(rf"(://[^/:@\s]*):{password}@", r"\1:***@", text)
    return _PARAMETER.sub(lambda found: f"{found[1]}=***" if _is_key(*found.groups()) else found[0], text)


def without_keys(url: str, start: str = "") -> str:
    """A page's address as it is stored: less the keys that a shop's links carry over from the `start` URL.

    A parameter such as `key` or `token` may also be what names the page, so it goes only if `start` has it.
    """
    address, _, query = url.partition("?")
    if not query:
        return url
    given = urlsplit(start).query.split("&")

    def is_key(pair: str) -> bool:
        name, _, value = pair.partition("=")
        if value in _known_secrets:
            return True
        return bool(_KEY_PARAMETER.search(name)) or (pair in given and _is_key(name, value))

    kept = "&".join(pair for pair in query.split("&") if not is_key(pair))
    return f"{address}?{kept}" if kept else address


def _is_key(name: str, value: str) -> bool:
    if _KEY_PARAMETER.search(name):
        return True
    return bool(_VAGUE_PARAMETER.search(name) and _TOKEN.fullmatch(value))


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
