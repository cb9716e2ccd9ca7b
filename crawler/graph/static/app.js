const NO_WEBGL = "This browser has WebGL turned off, so the map is not drawn. Search still finds every page and its links.";
const CROWDED = 10000; // nodes, beyond which cross-links are drawn only on request

// What the user has chosen to see.
class State {
  constructor(view) {
    Object.assign(this, { view, chosen: null, focus: null, found: null, hiddenKinds: new Set() });
    this.readOptions();
  }

  readOptions() {
    this.sizing = byId("sizing").value;
    this.hideLeaves = byId("hide-leaves").checked;
    this.crossLinks = byId("cross-links").checked;
  }

  isShown(node) {
    if (node === this.chosen) return true;
    if (this.hiddenKinds.has(this.view.kind[node]) || (this.hideLeaves && this.view.isLeaf(node))) return false;
    return !this.focus || this.focus.has(node);
  }
}

class App {
  constructor(data) {
    Object.assign(this, { data, views: {} });
    document.title = `Link map of ${data.site}`;
    byId("site").textContent = data.site;
    byId("totals").textContent = `${counted(data.pages, "page")} · ${counted(data.links, "link")}`;
    byId("notice").textContent = data.notice;
    byId("grouping").append(...Object.keys(data.views).map((name) => new Option(name === "page" ? "nothing" : name, name)));
    byId("grouping").onchange = () => this.open();
    for (const id of ["sizing", "hide-leaves", "cross-links"]) byId(id).onchange = () => this.update();
    byId("zoom-in").onclick = () => this.drawing?.zoom(1.6);
    byId("zoom-out").onclick = () => this.drawing?.zoom(1 / 1.6);
    byId("reset").onclick = () => this.reset();
    addEventListener("keydown", (event) => this.onKey(event));
    byId("cross-links").checked = Object.values(data.views)[0].url.length <= CROWDED;
    wireSearch(this);
    this.open();
  }

  viewOf(name) {
    return (this.views[name] ??= new View(this.data.views[name]));
  }

  open() {
    this.view = this.viewOf(byId("grouping").value);
    this.state = new State(this.view);
    clearSearch(this);
    showLegend(this);
    showPanel(this);
    this.drawing?.sigma.kill();
    if (this.drawing || document.createElement("canvas").getContext("webgl")) this.draw();
    else byId("notice").textContent = NO_WEBGL;
    this.showCounts();
  }

  draw() {
    this.drawing = new Drawing(byId("map"), this.view, this.state);
    const { sigma } = this.drawing;
    sigma.on("clickNode", ({ node }) => this.choose(+node));
    sigma.on("clickStage", () => this.state.focus || this.choose(null));
    sigma.on("doubleClickNode", (event) => {
      event.preventSigmaDefault();
      this.focusOn(+event.node);
    });
    sigma.on("enterNode", () => (byId("map").style.cursor = "pointer"));
    sigma.on("leaveNode", () => (byId("map").style.cursor = ""));
  }

  update() {
    this.state.readOptions();
    this.drawing?.update();
    this.showCounts();
  }

  showCounts() {
    const { view, state } = this;
    const shown = view.nodes.filter((node) => state.isShown(node)).length;
    const leftOut = state.crossLinks && this.drawing?.leftOut;
    byId("shown").textContent =
      `Showing ${shown.toLocaleString("en")} of ${view.nodes.length.toLocaleString("en")}.` +
      (leftOut ? ` The longest ${counted(leftOut, "cross-link")} appear on a click.` : "");
  }

  choose(node) {
    this.state.chosen = node;
    this.state.focus = this.state.focus && node !== null ? this.view.neighbourhood(node) : null;
    showPanel(this);
    this.update();
  }

  visit(node) {
    this.choose(node);
    const [map, panel] = ["map", "panel"].map((id) => byId(id).getBoundingClientRect());
    this.drawing?.frame(this.state.focus ?? [node], panel.top < map.bottom - 1 ? panel.width : 0);
  }

  visitPage(page) {
    byId("grouping").value = "page";
    this.open();
    this.visit(page);
  }

  focusOn(node) {
    this.state.focus = this.view.neighbourhood(node);
    this.visit(node);
  }

  toggleFocus() {
    const { chosen, focus } = this.state;
    this.state.focus = null;
    if (focus) this.choose(chosen);
    else if (chosen !== null) this.focusOn(chosen);
  }

  // Returns whether the kind is now shown.
  toggleKind(kind) {
    const wasHidden = this.state.hiddenKinds.delete(kind);
    if (!wasHidden) this.state.hiddenKinds.add(kind);
    this.update();
    return wasHidden;
  }

  reset() {
    byId("hide-leaves").checked = false;
    this.state.hiddenKinds.clear();
    clearSearch(this);
    showLegend(this);
    this.choose(null);
    this.drawing?.move({ x: 0.5, y: 0.5, ratio: 1, angle: 0 });
  }

  back() {
    document.activeElement.blur();
    clearSearch(this);
    if (this.state.focus) this.toggleFocus();
    else this.choose(null);
  }

  onKey(event) {
    const isTyping = event.target.matches("#search, select") && event.key !== "Escape";
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      "/": () => byId("search").focus(),
      Escape: () => this.back(),
      f: () => this.toggleFocus(),
      F: () => this.toggleFocus(),
      0: () => this.reset(),
      "+": byId("zoom-in").onclick,
      "=": byId("zoom-in").onclick,
      "-": byId("zoom-out").onclick,
      ArrowLeft: () => this.drawing?.pan(-1, 0),
      ArrowRight: () => this.drawing?.pan(1, 0),
      ArrowUp: () => this.drawing?.pan(0, 1),
      ArrowDown: () => this.drawing?.pan(0, -1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

const app = new App(JSON.parse(byId("data").textContent));
