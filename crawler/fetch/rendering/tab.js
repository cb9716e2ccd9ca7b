// What tab.py does inside a page. The file is one expression, since a page may forbid added scripts.
({
  // Resolves to whether the page changed: once it has been still for `quiet` ms, or after `longest`.
  // With `quiet` 0, at its first change.
  watch: ({ quiet, longest }) => new Promise((resolve) => {
    let changed = false;
    const end = () => { observer.disconnect(); resolve(changed); };
    let timer = quiet && setTimeout(end, quiet);
    const observer = new MutationObserver(() => {
      changed = true;
      clearTimeout(timer);
      timer = setTimeout(end, quiet);
    });
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    setTimeout(end, longest);
  }),

  // Numbers what can be clicked, and gives the HTML, or null if that is longer than `limit`.
  snapshot: ({ mark, clickable, limit }) => {
    for (const element of document.querySelectorAll(clickable)) {
      if (!element.getClientRects().length) element.removeAttribute(mark);
      else if (!element.hasAttribute(mark)) element.setAttribute(mark, window[mark] = (window[mark] ?? 0) + 1);
    }
    const html = document.documentElement?.outerHTML ?? "";
    return limit && html.length > limit ? null : html;
  },

  // Not with the mouse, which a cookie banner would catch.
  click: ({ mark, number }) => document.querySelector(`[${mark}="${number}"]`)?.click(),

  // Scrolls down a screen at a time, so that everything is seen, and gives [where to go on, whether it
  // reached the end]. It stops early when the page drops links, as a list that recycles its rows does.
  scroll: async ({ top }) => {
    const frame = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    const height = (element) => element.scrollHeight - element.clientHeight;
    const panes = [...document.querySelectorAll("body, body *")].filter((element) =>
      element.clientHeight > 300 && height(element) > 0 && /auto|scroll/.test(getComputedStyle(element).overflowY));
    const pane = [document.scrollingElement, ...panes].filter(Boolean).sort((a, b) => height(b) - height(a))[0];
    if (!pane) return [0, true];
    const links = [...document.links].map((link) => [link, link.href]);
    const screen = Math.min(pane.clientHeight, innerHeight) || innerHeight;
    const end = height(pane);
    top = Math.min(top, end);
    for (let screens = 0; screens < 50; screens++) {
      pane.scrollTo({ top, behavior: "instant" });
      await frame();
      if (top >= end) return [Math.max(0, end - 2 * screen), true];
      top += screen * 0.9;
      if (links.some(([link, href]) => !link.isConnected || link.href !== href)) break;
    }
    return [top, false];
  },
})
