"""What a page says about a login. These run in the pool."""

from enum import Enum, auto
from urllib.parse import urljoin, urlsplit

from w3lib.encoding import html_to_unicode


class Seen(Enum):
    LOGGED_IN = auto()
    LOGIN_LINK = auto()  # it is not known to be logged in, and it offers to log in
    NOTHING = auto()


def look_for_login(url: str, content_type: str, body: bytes, rules_text: str, shop: str) -> Seen:
    # They are slow to import, and most jobs have no login.
    from crawler.extract import Document, rules
    from crawler.extract.rules.selectors import Scope

    login = rules.parse_file(rules_text).access[shop].login
    assert login
    document = Document(html_to_unicode(content_type, body, url=url)[1], url)
    if any(match is not False for match in login.logged_in.select(Scope(document))):
        return Seen.LOGGED_IN
    if not login.url:
        return Seen.NOTHING
    form = urlsplit(login.url)
    links = (link.attributes.get("href") or "" for link in document.tree.css("a[href]"))
    for link in links:
        try:
            target = urlsplit(urljoin(url, link))
        except ValueError:
            continue
        if target.path == form.path and form.query in target.query and (form.path != "/" or form.query):
            return Seen.LOGIN_LINK
    return Seen.NOTHING
