// What a state means for the map: which nodes are shown, chosen and lit.
// `pages` is the finest view there is, and `view` is the one that is drawn.
class Scene {
  constructor(state, pages, view, broken) {
    Object.assign(this, { pages, view, crossLinks: Boolean(state.crossLinks) });
    this.radius = view.radius[state.size === "rank" ? "rank" : "links"];
    this.hiddenKinds = new Set(state.hide.split(",").filter(Boolean));

    // The subject is what the panel describes. A page stays the subject while only its group is drawn.
    const owner = [view, pages].find((each) => each.byId.has(state.page));
    this.subject = owner && { view: owner, node: owner.byId.get(state.page) };
    this.chosen = owner === view ? this.subject.node : owner ? this.placeOf(this.subject.node) : null;
    this.way = new Set(this.chosen === null ? [] : view.pathTo(this.chosen));
    this.hasFocus = Boolean(state.focus) && this.chosen !== null;

    this.hits = state.q.trim() ? findPages(pages, state.q) : null;
    this.listed = Object.hasOwn(COLOURS, state.list) ? pages.nodes.filter((page) => pages.kinds(page)[state.list]) : null;
    const referrers = state.list === "failed" ? broken.flatMap((each) => each.referrers.flat()) : [];
    const marked = this.hits ?? (this.listed && [...this.listed, ...referrers.map((url) => pages.byId.get(url))]);
    // In order of merit, as a Set keeps it; null if nothing is dimmed.
    this.lit = this.chosen !== null ? view.neighbourhood(this.chosen) : marked && new Set(marked.map((page) => this.placeOf(page)));
    this.lit?.delete(null);
    this.shown = this.filtered(state);
  }

  placeOf(page) {
    return (this.view === this.pages ? page : this.view.places[page]) ?? null;
  }

  filtered(state) {
    const { view, hiddenKinds } = this;
    const isOfShownKind = (node) => Object.keys(view.kinds(node)).some((kind) => kind === state.list || !hiddenKinds.has(kind));
    const below = state.hideLeaves && view.countBelow((node) => view.kind[node] !== "external" && isOfShownKind(node));
    const isHiddenLeaf = (node) => below && !below[node] && view.upper[node] !== null;
    const passes = (node) => isOfShownKind(node) && !isHiddenLeaf(node) && (!this.hasFocus || this.lit.has(node));
    // What was asked for is drawn in spite of the filters. Hits of a hidden kind are drawn only if there are no others.
    const marked = [...(this.lit ?? [])];
    const asked = this.chosen !== null ? this.way : new Set(marked.some(isOfShownKind) ? marked.filter(isOfShownKind) : marked);
    return new Set(view.nodes.filter((node) => asked.has(node) || passes(node)));
  }

  // What the camera aims at: the chosen page, the search's hits, or else all that is shown.
  inFrame() {
    if (this.chosen !== null && !this.hasFocus) return [this.chosen];
    return [...this.shown].filter((node) => !this.hits?.length || !this.isDim(node));
  }

  isDim(node) {
    return Boolean(this.lit) && !this.lit.has(node);
  }
}
