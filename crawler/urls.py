"""When two URLs are the same page, and when a URL is fit to start from."""

import re
from urllib.parse import urlsplit

from w3lib.url import safe_url_string

from crawler.errors import WrongUsage

# Only names that never choose content: `ref` and `source` do on some sites.
_TRACKING = re.compile(
    r"(utm_\w+|mtm_\w+|pk_(campaign|kwd|source|medium|content)|gclid|gclsrc|gad_source|gad_campaignid|gbraid"
    r"|wbraid|dclid|fbclid|msclkid|ttclid|twclid|yclid|igshid|srsltid|mc_cid|mc_eid|mkt_tok|_ga|_gl|_hsenc"
    r"|_hsmi|_pos|_sid|_ss|_psq|_fid)(=|$)",
    re.IGNORECASE,
)


def without_tracking(url: str) -> str:
    """The URL less its fragment and tracking parameters, and otherwise as it was written."""
    address, _, query = url.partition("#")[0].partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    return f"{address}?{kept}" if kept else address


def without_secrets(url: str) -> str:
    """The URL with any password hidden, for logs and messages."""
    url = re.sub(r"(://[^/:@]*):.*@", r"\1:***@", url)
    return re.sub(r"(?i)([?&]\w*password=)[^&]*", r"\1***", url)


def start_url(text: str) -> str:
    """The URL that a user typed, ready to request."""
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
    return url
