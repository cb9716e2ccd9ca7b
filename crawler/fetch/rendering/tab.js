// What tab.py does inside a page. The file is one expression, since a page may forbid added scripts.
({
  // Resolves once the page has been still for `quiet` ms, or after `longest`.
  // With `quiet` 0, at its first change.
  watch: ({ quiet, longest }) => new Promise((resolve) => {
    const end = () => { observer.disconnect(); resolve(); };
    let timer = quiet && setTimeout(end, quiet);
    const observer = new MutationObserver(() => {
      clearTimeout(timer);
      timer = setTimeout(end, quiet);
    });
    observer.observe(document, { childList: true, characterData: true, subtree: true });
    setTimeout(end, longest);
  }),

  // Numbers what can be clicked, and gives the HTML, or null if that is longer than `limit`.
  snapshot({ mark, clickable, limit }) {
    const roots = this.roots();
    for (const element of roots.flatMap((root) => [...root.querySelectorAll(clickable)])) {
      if (!element.getClientRects().length) element.removeAttribute(mark);
      else if (!element.hasAttribute(mark)) element.setAttribute(mark, window[mark] = (window[mark] ?? 0) + 1);
    }
    const top = roots.length > 1 ? this.flattened(document.documentElement) : document.documentElement;
    const html = top?.outerHTML ?? "";
    return limit && html.length > limit ? null : html;
  },

  // Does one of the other actions, and gives [its result, the longest timer that the page set meanwhile, in ms].
  async timed({ action, longest, ...given }) {
    const original = window.setTimeout;
    let delay = 0;
    window.setTimeout = (callback, ms, ...rest) => {
      if (ms <= longest) delay = Math.max(delay, ms);
      return original(callback, ms, ...rest);
    };
    try {
      return [await this[action](given), delay];
    } finally {
      window.setTimeout = original;
    }
  },

  // Not with the mouse, which a cookie banner would catch.
  click({ mark, number }) {
    this.roots().map((root) => root.querySelector(`[${mark}="${number}"]`)).find(Boolean)?.click();
  },

  // Makes the first visible match ready to be typed into, and says whether there is one.
  focus({ selector }) {
    const matches = this.roots().flatMap((root) => [...root.querySelectorAll(selector)]);
    const box = window.crawlerBox = matches.find((element) => element.getClientRects().length);
    box?.focus();
    box?.select?.();
    return Boolean(box);
  },

  clickNextButton({ clickable }) {
    const box = window.crawlerBox;
    const follows = (button) =>
      button.getClientRects().length && box.compareDocumentPosition(button) & Node.DOCUMENT_POSITION_FOLLOWING;
    // A button farther off than this belongs to something else, such as the cart.
    const nearby = box?.parentElement?.parentElement ?? box?.getRootNode();
    [...nearby?.querySelectorAll(`${clickable}, [type="submit"], [type="image"]`) ?? []].find(follows)?.click();
  },

  // The document, and every open shadow root in it.
  roots(root = document) {
    const hosts = [...root.querySelectorAll("*")].filter((element) => element.shadowRoot);
    return [root, ...hosts.flatMap((host) => this.roots(host.shadowRoot))];
  },

  // A copy as it is shown: each shadow root inside its host, and each slot filled. It is made in a
  // document without scripts, so that no component is constructed again.
  flattened(node, inert = document.implementation.createHTMLDocument()) {
    const copy = inert.importNode(node, false);
    const assigned = node.assignedNodes?.() ?? [];
    for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) {
      copy.appendChild(this.flattened(child, inert));
    }
    return copy;
  },

  // Scrolls down a screen at a time, so that everything is seen, and gives [where to go on, whether it
  // reached the end]. It stops early when the page drops links, as a list that recycles its rows does.
  scroll: async ({ top }) => {
    const frame = () => new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    const height = (element) => element.scrollHeight - element.clientHeight;
    const tall = [...document.querySelectorAll("body, body *")].filter((element) => element.clientHeight > 300);
    const panes = tall.filter((element) =>
      height(element) > 0 && /auto|scroll/.test(getComputedStyle(element).overflowY));
    const list = tall.slice(1).sort((a, b) => b.childElementCount - a.childElementCount)[0];
    const pane = [document.scrollingElement, ...panes].filter(Boolean).sort((a, b) => height(b) - height(a))[0];
    if (!pane) return [0, true];
    const links = [...document.links].map((link) => [link, link.href]);
    const screen = Math.min(pane.clientHeight, innerHeight) || innerHeight;
    const end = height(pane);
    top = Math.min(top, end);
    for (let screens = 0; screens < 50; screens++) {
      if (top >= end) {
        // Some lists wait until their last card is wholly in view, which steps of a screen can miss.
        list?.lastElementChild?.scrollIntoView({ block: "center", behavior: "instant" });
        await frame();
      }
      pane.scrollTo({ top, behavior: "instant" });
      await frame();
      if (top >= end) return [Math.max(0, end - 2 * screen), true];
      top += screen * 0.9;
      if (links.some(([link, href]) => !link.isConnected || link.href !== href)) break;
    }
    return [top, false];
  },
})
