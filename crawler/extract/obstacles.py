"""Pages that stand in for the one asked for: a CAPTCHA, a block, a login wall or a soft 404."""

import re

from crawler.extract.document import Document
from crawler.extract.text import any_of
from crawler.extract.visible.heading import heading_text

SOFT_404 = "soft 404"

_SHORT = 1_500

_CHALLENGES = (
    "#challenge-form, #cf-challenge-running, #challenge-error-text, #px-captcha, #sec-if-cpt-container, "
    'form[action*="captcha" i], :is(iframe, script)[src*="captcha-delivery.com"]'
)
_WIDGETS = '.g-recaptcha, .h-captcha, .cf-turnstile, img[src*="captcha" i], input[name*="captcha" i]'
_CAPTCHA = re.compile(
    any_of(r"""
    are you (?:a )?(?:human|robot)
    (?:verify|confirm|prove|verifying) (?:that )?you(?: a|.)re (?:a human|human|not a)
    not a (?:ro)?bot\b|robot (?:check|or human)|human verification|checking your browser|press (?:&|and) hold
    (?:enter|type) the characters|(?:complete|solve) the (?:security check|captcha|challenge)|^captcha$
    kein roboter|ein mensch sind|pas un robot|êtes (?:un )?humain|no (?:eres|soy) un robot|не робот
    """)
)
_BLOCK = re.compile(
    any_of(r"""
    access (?:to this page )?(?:is |has been |was )?(?:denied|blocked|restricted)|(?:403\W+)forbidden
    ^forbidden$
    (?:you have|you've|your (?:ip|request).{0,8} (?:has|was))(?: been)? (?:temporarily )?(?:blocked|banned)
    request (?:was )?(?:blocked|rejected|unsuccessful)|too many requests|unusual traffic
    pardon our interruption
    automated (?:access|requests|traffic)|zugriff verweigert|accès (?:refusé|interdit)|acceso denegado
    accesso negato|acesso negado|toegang geweigerd|доступ (?:запрещ[её]н|ограничен)
    """)
)
_MISSING = re.compile(
    any_of(r"""
    ^\W*(?:error |fehler |erreur )?404\W*(?:error|page|$)|^(?:404\W+)?not found$|404 not found
    (?:page|product|item|article)\b.{0,35}(?:not (?:be )?found|n.t be found|(?:not|n.t|no longer) exists?)
    (?:can.?t|cannot|couldn.t|could not) find (?:that|this|the) (?:page|product|item)
    (?:seite|produkt|artikel)\b.{0,25}(?:nicht gefunden|existiert nicht)
    (?:page|produit) (?:introuvable|non trouvée?)
    page n.existe (?:pas|plus)|(?:página|producto|produto) n(?:o|ão) encontrad|(?:pagina|prodotto) non trovat
    (?:pagina|product) niet gevonden|nie znaleziono strony|stránka nenalezena
    sidan (?:hittades inte|kunde inte)
    (?:страница|товар) не найден|sayfa bulunamadı|ページが見つかりません|页面不存在
    """)
)
_LOGIN = re.compile(
    any_of(r"""
    \b(?:log|sign)[ -]?(?:in|on)\b|password|members only|anmeld|einloggen|connexion|connectez|identifi
    inici(?:ar?|e) sesi|accedi|entrar|inloggen|zaloguj|logowanie|вход|войти|ログイン|登录
    """)
)


def find_obstacle(document: Document) -> str | None:
    """What a page looks like. The caller rules out pages that gave a product, results or reviews."""
    view, tree = document.view, document.tree
    heading = heading_text(view.heading) if view.heading else ""
    titles = [part.lower() for part in (heading, *re.split(r" [|–—·-] ", document.title)) if len(part) < 120]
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
            return "CAPTCHA"
        if widget and len(content) < 400:
            return "CAPTCHA"
        incapsula = tree.css_first('iframe[src*="_Incapsula_Resource"]')
        if incapsula or says(_BLOCK) or (len(content) < 600 and _BLOCK.search(content)):
            return "block page"
    if len(content) < 3 * _SHORT and says(_MISSING):
        return SOFT_404
    if len(content) < 300 and _MISSING.search(content):
        return SOFT_404
    passwords = (field for field in tree.css('input[type="password"]') if not view.zones.of(field))
    return "login wall" if short and any(passwords) and (says(_LOGIN) or len(content) < 400) else None
