"""Puts together a page that React has streamed.

The server sends a placeholder for each part that is not ready. The part follows in a hidden element, with a
call that moves it into place. We make the same moves, so such a page needs no browser.
"""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

# $RS(part, placeholder) fills a gap. $RC(placeholder, part) and $RR also remove what was shown meanwhile.
_CALL = re.compile(r'\$R([CRS])\("([^"]{1,100})","([^"]{1,100})"')
_OPENS, _CLOSES = ("$", "$?", "$!", "$~", "&"), ("/$", "/&")  # the comments around such a stand-in


def assemble(tree: LexborHTMLParser, html: str) -> None:
    calls = _CALL.findall(html) if tree.css_first('template[id*=":"]') else []
    by_id = {each.id: each for each in tree.css('[id*=":"]')} if calls else {}
    for call, first, second in calls:
        place, part = (
            by_id.pop(name, None) for name in ((second, first) if call == "S" else (first, second))
        )
        if not (place and part and place.tag == "template" and _is_apart(place, part)):
            continue
        if call != "S":
            _remove_stand_in(place)
        while (child := part.first_child) is not None:
            place.insert_before(child, move=True)
        place.decompose(recursive=False)


def _is_apart(place: LexborNode, part: LexborNode) -> bool:
    """A part cannot be moved into itself, and a placeholder may have gone with an outer stand-in."""
    node = place
    while (parent := node.parent) is not None and parent.mem_id != part.mem_id:
        node = parent
    return node.is_document_node


def _remove_stand_in(place: LexborNode) -> None:
    depth = 0
    while (node := place.next) is not None:
        depth += (node.comment_content in _OPENS) - (node.comment_content in _CLOSES)
        if depth < 0:
            return
        node.decompose(recursive=False)
