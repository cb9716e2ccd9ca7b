// Crawled text enters the document only as text nodes, never as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

const LATER_ROWS = 200; // that "more" adds

const byId = (id) => document.getElementById(id);
const dot = (kind) => element("span", { className: "dot", style: `color: ${COLOURS[kind]}` });

// The first rows, and a button for the rest.
function longList(items, row, first) {
  const rest = items.slice(first);
  const showMore = ({ target }) => {
    const more = longList(rest, row, LATER_ROWS);
    target.replaceWith(more);
    more.querySelector("button").focus();
  };
  const more = rest.length && element("button", { className: "row count", onclick: showMore }, `${number(rest.length)} more`);
  return element("div", {}, ...items.slice(0, first).map(row), more);
}

function row({ kind, name, url, notes, onclick }) {
  const small = notes.filter((note) => note && note !== name).map((note) => element("small", {}, note));
  const words = element("span", { className: "name" }, element("span", { dir: "auto" }, name), ...small);
  return element("button", { className: "row", title: url, onclick, disabled: !onclick }, dot(kind), words);
}

function nodeRow(app, view, node, note) {
  const [url, failed] = [view.url[node], view.members[node]?.failed];
  const notes = [view.shortUrl(url), note, failed && `${number(failed)} broken`];
  return row({ kind: view.kind[node], name: view.name(node), url, notes, onclick: () => app.visit(view.id(node)) });
}

const nodeList = (app, view, nodes, first) => longList(nodes, (node) => nodeRow(app, view, node), first);

// A very large map has no single pages to go to.
function urlRow(app, url, kind, note) {
  const node = app.pages.byId.get(url);
  return node === undefined ? row({ kind, name: app.pages.shortUrl(url), url, notes: [note] }) : nodeRow(app, app.pages, node, note);
}

function referrerList(app, { referrers, links }, first) {
  const referrer = ([url, redirect]) => urlRow(app, url, "ordinary", redirect && `as ${app.pages.shortUrl(redirect)}, which redirects`);
  const unlisted = links > referrers.length && element("small", {}, `graph --all lists ${number(links - referrers.length)} more.`);
  return element("div", { className: "referrers" }, longList(referrers, referrer, first), unlisted);
}

// A broken link goes by the address that stands on the page, which may only redirect to the broken one.
function brokenLinkRow(app, { page, redirect }) {
  if (!redirect) return urlRow(app, page.url, "failed", page.outcome);
  const notes = [`redirects to ${app.pages.shortUrl(page.url)}`, page.outcome];
  return row({ kind: "failed", name: app.pages.shortUrl(redirect), url: redirect, notes, onclick: () => app.visit(page.url) });
}

function brokenList(app, pages, first) {
  const entry = (page) =>
    element("div", { className: "broken" }, urlRow(app, page.url, "failed", `${page.outcome} · ${counted(page.links, "link")} to mend`), referrerList(app, page, first));
  return longList(pages, entry, LATER_ROWS);
}
