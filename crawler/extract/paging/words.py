"""What the controls of a pager say, in the main languages."""

import re

from crawler.extract.text import any_of

_NEXT = any_of("""
    next|weiter|vor|vorwärts|nächste[rs]?|suivante?s?|siguientes?|próxim[oa]s?|seguinte|successiv[aoi]
    avanti|prossim[ao]|volgende|następn[ay]|dalej|další|ďalšia|nästa|næste|neste|seuraava|következő|înainte
    următoarea|sonraki|ileri|далее|дальше|впер[её]д|следующая|наступна|далі|επόμεν[ηο]|التالي|הבא|次へ|次の?
    下一[页頁]|다음|berikutnya|selanjutnya|tiếp|ถัดไป
""")
_FILLER = r"(?:go to |zur |eine )?(?:the )?(?:page |pagina |página |seite )?"
_NOUN = any_of(r"page|seite|pagina|página|strona|sida|side|sayfa|страница|ページ|posts|results|\d+")
NEXT = re.compile(rf"\W*{_FILLER}{_NEXT}(?: ?{_NOUN}){{0,2}}\W*")
PAGE = re.compile("page|seite|p[aá]gina|stron|sid[ae]|страниц|ページ|[页頁]")
ARROW = re.compile(r"[>›»→⟩❯▶►〉⇒＞]{1,2}|->")
MORE = re.compile(
    r"\W*"
    + any_of(r"""
    (?:load|show|view|see|display) (?:\d+ )?(?:more|next)(?: \d+)?(?: (?:products|results|items|reviews))?
    more (?:products|results|items|reviews)|(?:mehr|weitere) (?:\w+ )?(?:laden|anzeigen)
    weitere (?:produkte|artikel|ergebnisse)|(?:voir|afficher|charger) (?:plus|davantage)(?: d.{2,12})?
    plus de (?:produits|résultats)|(?:ver|cargar|mostrar|carregar) m(?:ás|ais)(?: \w+)?
    (?:carica|mostra|vedi) (?:altr[io]|di più)(?: \w+)?|(?:toon|laad) meer(?: \w+)?
    meer (?:\w+ )?(?:laden|tonen)
    (?:pokaż|załaduj|wczytaj) więcej|(?:visa|ladda|vis) (?:fler|mer|flere)(?: \w+)?|(?:načíst|zobrazit) další
    (?:показать|загрузить) (?:ещ[её]|больше)|daha fazla(?: \w+){0,2}|もっと見る|さらに表示|加载更多|더보기
    """)
    + r"[\W\d]*"
)
# WordPress themes page a product search with the words that they use for a blog.
OLDER = re.compile(r"\W*older (?:posts|entries)\W*")
NUMBER = re.compile(r"\W{0,2}(?:[^\d]{0,25}(?:page|seite|página|pagina|strona|sida|side) ?)?(\d{1,4})\W{0,2}")
ANY_LABEL = re.compile(f"{NEXT.pattern}|{MORE.pattern}|{NUMBER.pattern}|{OLDER.pattern}")
NEXT_NAME = re.compile(r"(?<![a-z])next|next\b|\bforward\b")
MORE_NAME = re.compile(r"load ?more|show ?more|more (?:results|products)|infinite|endless|sentinel")
PAGER_NAME = re.compile(r"pagin|pager|paging|page ?(?:nav|numbers?|links?|list)|\bpages\b|pagenavi")
CURRENT_NAME = re.compile(r"current|(?<!in)active|selected")
NEIGHBOUR_NAME = re.compile(
    r"next (?:post|product|article)\b|(?:post|product|article|single) (?:nav|next|pagin)"
)
NOT_A_PAGER = re.compile(r"carousel|slide|swiper|slick|\bowl|gallery|calendar|lightbox|datepicker|\bmonth")
