"""What shops call a review and its trimmings, in the main languages.

Patterns that are searched for take lower-case text and open each choice with a letter: that is several times
faster than IGNORECASE, and they run on every link and line.
"""

import re

_REVIEWS = re.compile(
    r"review(?<!\bpreview)(?<![a-z]preview)|comment(?!\s+[a-zç])|coment[aá]ri|kommentar|bewertung|rezension"
    r"|meinungen|erfahrungsbericht|avis(?<![a-z]avis)(?![a-z])|évaluations|opini|rese[nñ]a|valoraci|recen[sz]"
    r"|avalia[cç]|beoordeling|ervaringen|omd[oö]me|anmeldelse|arvostelu|hodno[ct]en|v[ée]lem[ée]ny|yorum"
    r"|отзыв|відгук|otzyv|レビュー|口コミ|评价|评论|評價|評論|리뷰|후기"
)


def mentions_reviews(text: str) -> bool:
    return _REVIEWS.search(text.lower()) is not None


QUESTIONS = re.compile(r"question|\bq ?& ?a\b|\bfaq|fragen\b|pregunta|domande|pergunta|vragen|pytania|вопрос")
# Headings over things that look like this product's reviews and are not.
OTHER_TOPIC = re.compile(
    r"testimoni|t[ée]moignage|kundenstimmen|depoimento|about (?:us|our (?:shop|store))|[üu]ber uns|ähnliche"
    r"|\b(?:shop|store|seller|site|company|service)[ -]?(?:review|feedback|bewert)|also (?:like|bought)"
    r"|(?:other|related|similar) (?:product|item)|andere\w* (?:produkt|artikel)|autres produits"
    r"|otros productos|altri prodotti"
)

VERIFIED = re.compile(
    r"verifi(?:ed|ziert|cad|cat|era|cere)|v[ée]rifié|geverifieerd|zweryfikowan|potwierdzon|ověřen|bestätigte"
    r"|geprüfte|подтвержд|doğrulanmış|certified(?= buyer)|confirmed(?= purchase)|購入済み|購入確認"
)
NEGATION = re.compile(r"(?:\bnot |\bnon[ -]|\bnicht |\bno |\bnão |\bniet |\bun|\bnie ?|\bне ?)$")
PURCHASE = re.compile(
    r"(?i)\b(?:purchaser?|buyer|owner|customer|reviewer|review|kauf|käufer(?:in)?|kunde|bewertung|achat|avis"
    r"|acheteur|client|compra|comprador|cliente|acquisto|acquirente|aankoop|koper|zakup\w*|opinia|köp|køb"
    r"|nákup|покупка)\b"
)

_SHOP = r"(?:the )?(?:shop|store|seller|owner|merchant|vendor|brand|company|team|official|händler|verkäufer)"
_ANSWER = (
    r"(?:reply|response|answer|antwort|r[ée]ponse|respuesta|risposta|resposta|reactie|antwoord|odpowiedź|svar"
    r"|odpověď|ответ)"
)
_FROM = r"(?:from|by|of|von|vom|des|der|de|du|del|della|di|da|do|van|från|fra|od|sklepu|магазина)"
REPLY_LABEL = re.compile(
    rf"(?i)\W{{0,3}}(?:(?:(?:{_SHOP}(?: owner)?(?:['’]s)?[ -]?|our |unsere |notre |nuestra ){_ANSWER}"
    rf"|our feedback|unser kommentar|{_ANSWER}(?: {_FROM}\b[^:.!?]{{0,50}})?)\s*(?::|$)"
    r"|[^:.!?]{1,40} (?:replied|responded|antwortete|a répondu|respondió|ha risposto)(?:[^:.!?]{0,30}:|$)"
    r"|(?:ショップ|店舗)からの(?:返信|コメント)[:：]?|商家回复[:：]?)\s*"
)

# Whole lines that belong to the page's furniture.
FURNITURE = re.compile(
    r"(?i)(?:read|show|see|view) (?:more|less|full|all|original)\b.{0,20}|(?:mehr|weniger) (?:lesen|anzeigen)"
    r"|weiterlesen|(?:lire|voir) (?:la suite|plus)|(?:leer|ver|ler) m[áa]i?s|leggi (?:di più|tutto)|lees meer"
    r"|translate\b.{0,25}|report(?: abuse| review| this.*)?|melden|signaler|share|teilen|(?:perma)?link|reply"
    r"|antworten|répondre|yes|no|ja|nein|(?:not )?(?:helpful|hilfreich)[\W\d]*"
    r"|(?:\d|one person).{3,50}(?:helpful|useful|hilfreich|[uú]tile?)\W?"
    r"|.{0,50}(?:helpful|useful|hilfreich|[uú]tile?|nuttig|pomocna)(?: to you)? ?\?.{0,40}"
    r"|(?:yes|no)\W{1,3}i (?:would |do )?(?:not )?recommend this.{0,20}|[\W\d]{1,12}(?<=[\d)|·•:,–—-])"
)

_WROTE = (
    r"(?:review(?:ed)?|posted|written|submitted|published|rated|bewertet|geschrieben|verfasst|veröffentlicht"
    r"|rezension|bewertung|avis|publié|rédigé|posté|écrit|publicado|escrito|scritto|pubblicato|geschreven"
    r"|geplaatst|dodano|date|datum|fecha|data)"
)
BY = re.compile(
    rf"(?:(?i:{_WROTE} (?:by|von|par|de|por|da|door|przez)|by|von|par|por|door|przez"
    r"|(?:author|autor|auteur|name) ?:)|de|di|da|av|af|от)(?:[:\s]+|$)"
)
# What stands around a name in a byline.
BYLINE_FILLER = re.compile(
    rf"\b(?:(?i:{_WROTE}\b(?: (?:on|am|le|el|il|em|op)\b)?|wrote|says|said|schrieb|schreibt|a écrit|escribió"
    r"|ha scritto|schreef|rating|note|stars?|sterne?n?|[ée]toiles?|estrell?as?|stelle|sterren|valoración|voto"
    r"|ocena)|on|at|am|um|vom|le|el|il|em|op|dnia)\b|\b\d\d?:\d\d(?::\d\d)?(?: ?[APap][Mm]| Uhr)?"
)
