"""Takes secrets out of log lines. A message may come from anyone's spider."""

import re

from scrapy.settings import BaseSettings

from crawler.store.backends.location import hide_secrets
from crawler.urls import without_secrets

_SECRET_SETTING = re.compile(r"(?i)password|(^|_)pass$|secret|token|(api|access)_?key")
_SHORTEST_SECRET = 4  # hiding a shorter one everywhere would shred the message, and give it away
_LOGIN = re.compile(r"://[^\s/]+@")
# In Scrapy's list of settings, where a value is escaped, and a long one is split over several lines.
_LISTED_SETTING = re.compile(
    r"""('\w*(?:PASS|PASSWORD|SECRET|TOKEN|_KEY)': )(?:\s*(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"))+"""
)
_SUSPECT = (
    (
        re.compile(
            r"(?i)([?&;][\w.-]{0,30}(?:key|token|secret|password|passwd|sig|signature|auth|sess\w{0,5})=)"
            r"[^&\s'\"<>]+"
        ),
        r"\1***",
    ),
    (re.compile(r"(?i)((?:authorization|cookie|api-?key)['\"]?: *)(?:\[?b?['\"])?[^'\"\n]+"), r"\1***"),
)


class Redactor:
    """Hides logins, parameters and headers that look secret, and the secrets in these settings."""

    def __init__(self, settings: BaseSettings) -> None:
        named = {**{str(name): settings[name] for name in settings}, **settings.getdict("REDIS_PARAMS")}
        texts = {name: value for name, value in named.items() if isinstance(value, str)}
        self._urls = [value for value in texts.values() if re.fullmatch(r"[\w+]+://\S+", value)]
        self._secrets = [
            value
            for name, value in texts.items()
            if _SECRET_SETTING.search(name) and len(value) >= _SHORTEST_SECRET
        ]

    def __call__(self, text: str) -> str:
        """Hides all that might be a secret, for a line that leaves the machine."""
        text = self.known_secrets(text)
        for pattern, replacement in _SUSPECT:
            text = pattern.sub(replacement, text)
        return text

    def known_secrets(self, text: str) -> str:
        """Hides only certain secrets, for the local log, where COOKIES_DEBUG must still show cookies."""
        text = _LISTED_SETTING.sub(r"\1'***'", text)
        for secret in self._secrets:
            text = text.replace(secret, "***")
        for url in self._urls:
            text = hide_secrets(text, url)
        text = _LOGIN.sub("://***@", text)
        return "\n".join(map(without_secrets, text.split("\n")))
