"""Pages that stand in for the one asked for: a CAPTCHA, a block, a login wall, an error or a soft 404."""

import re

from crawler.extract.document import Document
from crawler.extract.page import Obstacle
from crawler.extract.visible.heading import heading_text
from crawler.extract.words import any_word, word_list

# An obstacle says little. These are lengths of a page's own text, in characters.
_LONG = 4_500  # an error in the shop's own theme; only its heading is believed
_SHORT = 1_500
_A_PARAGRAPH = 600
_A_FORM = 400
_A_NOTICE = 300  # short enough for any of its words to be believed
_LONGEST_TITLE = 120

_CHALLENGES = ", ".join(word_list("selectors.challenges"))
_WIDGETS = ", ".join(word_list("selectors.captchas"))
_CAPTCHA = re.compile(any_word("obstacles.captcha"))
_BLOCK = re.compile(any_word("obstacles.block"))
_MISSING = re.compile(any_word("obstacles.missing"))
_BROKEN = re.compile(any_word("obstacles.broken"))
_GONE = re.compile(any_word("obstacles.gone"))
_LOGIN = re.compile(any_word("obstacles.login"))


def find_obstacle(document: Document) -> str | None:
    """What a page looks like. The caller rules out pages that gave a product, results or reviews."""
    view, tree = document.view, document.tree
    heading = heading_text(view.heading) if view.heading else ""
    titles = [
        part.lower()
        for part in (heading, *re.split(r" [|–—·-] ", document.title))
        if len(part) < _LONGEST_TITLE
    ]
    content = view.opening
    short = len(content) < _SHORT

    def says(pattern: re.Pattern[str]) -> bool:
        return any(map(pattern.search, titles))

    if short:
        widget = tree.css_first(_WIDGETS) and not tree.css_first(
            'textarea[name="message"], [type="email"], [type="password"]'
        )
        waiting = document.title.lower().startswith("just a moment")
        if tree.css_first(_CHALLENGES) or waiting or says(_CAPTCHA) or _CAPTCHA.search(content):
            return Obstacle.CAPTCHA
        if widget and len(content) < _A_FORM:
            return Obstacle.CAPTCHA
        incapsula = tree.css_first('iframe[src*="_Incapsula_Resource"]')
        if incapsula or says(_BLOCK) or (len(content) < _A_PARAGRAPH and _BLOCK.search(content)):
            return Obstacle.BLOCK
    if len(content) < _LONG and says(_MISSING):
        return Obstacle.SOFT_404
    if len(content) < _A_NOTICE and _MISSING.search(content):
        return Obstacle.SOFT_404
    if (len(content) < _LONG and says(_BROKEN)) or (len(content) < _A_NOTICE and _BROKEN.search(content)):
        return Obstacle.ERROR
    passwords = (field for field in tree.css('input[type="password"]') if not view.zones.of(field))
    return Obstacle.LOGIN if short and any(passwords) and (says(_LOGIN) or len(content) < _A_FORM) else None


def says_gone(document: Document) -> bool:
    """Ask only of a page that shows no price."""
    return bool(_GONE.search(document.view.opening[:_SHORT]))
