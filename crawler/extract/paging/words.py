"""Patterns for what the controls of a pager say, and for their names."""

import re

from crawler.extract.words import any_word

_NEXT = any_word("paging.next")
_PAGE = any_word("paging.page")
_FILLER = f"(?:{any_word('paging.go_to')} )?(?:the )?(?:{_PAGE} )?"
_NOUN = rf"(?:{_PAGE}|{any_word('paging.next_noun')}|\d+)"
NEXT = re.compile(rf"\W*{_FILLER}{_NEXT}(?: ?{_NOUN}){{0,2}}\W*")
PAGE = re.compile(_PAGE)
ARROW = re.compile(r"[>›»→⟩❯▶►〉⇒＞]{1,2}|->")
MORE = re.compile(rf"\W*{any_word('paging.more')}[\W\d]*")
OLDER = re.compile(rf"\W*{any_word('paging.older')}\W*")
NUMBER = re.compile(rf"\W{{0,2}}(?:[^\d]{{0,25}}{_PAGE} ?)?(\d{{1,4}})\W{{0,2}}")
ANY_LABEL = re.compile(f"{NEXT.pattern}|{MORE.pattern}|{NUMBER.pattern}|{OLDER.pattern}")
NEXT_NAME = re.compile(any_word("pager_names.next"))
MORE_NAME = re.compile(any_word("pager_names.more"))
PAGER_NAME = re.compile(any_word("pager_names.pager"))
CURRENT_NAME = re.compile(any_word("pager_names.current"))
NEIGHBOUR_NAME = re.compile(any_word("pager_names.neighbour"))
NOT_A_PAGER = re.compile(any_word("pager_names.other"))
