"""What shops call a review and its trimmings, in the main languages."""

import re


def _any(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


REVIEWS = _any(
    r"(?<![a-z]p)(?<!\bp)review|comment(?!\s+[a-zç])|coment[aá]ri|kommentar|bewertung|rezension|meinungen"
    r"|erfahrungsbericht|(?<![a-z])avis(?![a-z])|[ée]valuations|opini|rese[nñ]a|valoraci|recen[sz]|avalia[cç]"
    r"|beoordeling|ervaringen|omd[oö]me|anmeldelse|arvostelu|hodno[ct]en|v[ée]lem[ée]ny|yorum|отзыв|відгук"
    r"|otzyv|レビュー|口コミ|评价|评论|評價|評論|리뷰|후기"
)

# Headings over things that look like a product's reviews and are not.
OTHER_TOPIC = _any(
    r"testimoni|t[ée]moignage|kundenstimmen|depoimento|question|\bq ?& ?a\b|\bfaq|fragen\b|pregunta|domande"
    r"|pergunta|vragen|pytania|вопрос|\b(?:shop|store|seller|site|company|service)[ -]?(?:review|feedback|bewert)"
    r"|about (?:us|our (?:shop|store))|[üu]ber uns|(?:other|related|similar) (?:product|item)|also (?:like|bought)"
    r"|andere\w* (?:produkt|artikel)|[äa]hnliche|autres produits|otros productos|altri prodotti"
)

VERIFIED = _any(
    r"(?P<no>\bnot |\bnon[ -]|\bnicht |\bno |\bnão |\bniet |\bun|\bnie ?|\bне ?)?"
    r"(?:verified|verifiziert|v[ée]rifi[ée]|verificad|verificat|geverifieerd|zweryfikowan|potwierdzon|verifiera"
    r"|verificere|ověřen|bestätigte|geprüfte|подтвержд|doğrulanmış|certified(?= buyer)|confirmed(?= purchase))\w*"
)
PURCHASE = _any(
    r"\b(?:purchaser?|buyer|owner|customer|reviewer|review|kauf|käufer(?:in)?|kunde|bewertung|achat|acheteur|avis"
    r"|client|compra|comprador|cliente|acquisto|acquirente|aankoop|koper|zakup\w*|opinia|köp|køb|nákup|покупка)\b"
)

_SHOP = r"(?:shop|store|seller|owner|merchant|vendor|brand|company|team|our|official|händler|verkäufer|store owner)"
_ANSWER = (
    r"(?:reply|response|answer|antwort|r[ée]ponse|respuesta|risposta|resposta|reactie|antwoord|odpowiedź|svar"
    r"|odpověď|ответ)"
)
REPLY_LABEL = _any(
    rf"\W{{0,3}}(?:(?:(?:{_SHOP}(?:['’]s)?[ -]?|unsere |notre |nuestra ){_ANSWER}|{_ANSWER}"
    r"(?: (?:from|by|of|von|vom|des|der|de|du|del|della|di|da|do|van|från|fra|od|sklepu|магазина)\b[^:.!?]{0,50})?)"
    r"\s*(?::|$)|[^:.!?]{1,40} (?:replied|responded|antwortete|a répondu|respondió|ha risposto)[^:.!?]{0,30}(?::|$)"
    r"|(?:ショップ|店舗)からの(?:返信|コメント)[:：]?|商家回复[:：]?)\s*"
)

# Whole lines that belong to the page's furniture.
FURNITURE = _any(
    r"(?:read|show|see|view) (?:more|less|full|all|original)\b.{0,20}|(?:mehr|weniger) (?:lesen|anzeigen)|weiterlesen"
    r"|(?:lire|voir) (?:la suite|plus)|(?:leer|ver|ler) m[áa]i?s|leggi (?:di più|tutto)|lees meer|translate\b.{0,25}"
    r"|report(?: abuse| review| this.*)?|melden|signaler|share|teilen|permalink|reply|antworten|répondre|yes|no|ja|nein"
    r"|(?:not )?helpful\W*\d*\W*|hilfreich\W*\d*\W*|(?:\d|was |one |war |f[ai]nd).*(?:helpful|useful|hilfreich|[uú]til).*"
    r"|.*(?:helpful|useful|hilfreich|[uú]tile?|nuttig|pomocna) ?\?.*|.*\bi (?:would |do )?(?:not )?recommend this product"
    r"|[\W\d]{1,12}(?<=[\d)|·•:,–—-])"
)

_WROTE = (
    r"(?:review(?:ed)?|posted|written|submitted|published|rated|bewertet|geschrieben|verfasst|veröffentlicht"
    r"|rezension|bewertung|avis|publié|rédigé|posté|écrit|publicado|escrito|scritto|pubblicato|geschreven"
    r"|geplaatst|dodano|date|datum|fecha|data)"
)
BY = re.compile(
    rf"(?:(?i:{_WROTE} (?:by|von|par|de|por|da|door|przez)|by|von|par|por|door|przez|(?:author|autor|auteur|name) ?:)"
    r"|de|di|da|av|af|от)(?:[:\s]+|$)"
)
# What stands around a name in a byline.
BYLINE_FILLER = re.compile(
    rf"\b(?:(?i:{_WROTE}\b(?: (?:on|am|le|el|il|em|op)\b)?|wrote|says|said|schrieb|schreibt|a écrit|escribió"
    r"|ha scritto|schreef|rating|note|stars?|sterne?n?|[ée]toiles?|estrell?as?|stelle|sterren|valoración|voto"
    r"|ocena)|on|at|am|um|vom|le|el|il|em|op|dnia)\b|\b\d\d?:\d\d(?::\d\d)?(?: ?[APap][Mm]| Uhr)?"
)
