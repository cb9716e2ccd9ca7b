const NO_WEBGL = "This browser has WebGL turned off, so the map is not drawn. Search still finds every page and its links.";
const ZOOM_STEP = 1.6;
const CAMERA_REST_MS = 200; // the address follows the camera once that has rested; browsers limit how often it may change

// Every control changes the state through `go`, and everything on the screen follows from the state.
class App {
  constructor(data) {
    const groupings = Object.keys(data.views);
    Object.assign(this, { data, views: {}, canDraw: Boolean(document.createElement("canvas").getContext("webgl")) });
    this.pages = this.viewOf(groupings[0]);
    this.defaults = defaultState(this.pages, groupings[0]);
    byId("site").textContent = data.site;
    byId("totals").textContent = `${counted(data.pages, "page")} · ${counted(data.links, "link")}`;
    byId("notice").textContent = this.canDraw ? data.notice : NO_WEBGL;
    Object.assign(byId("broken-links"), { textContent: brokenInBrief(data), disabled: !data.broken.length });
    byId("checked").textContent = `${counted(data.pages, "URL")} checked${data.unchecked ? `, ${number(data.unchecked)} not checked` : ""}`;
    byId("grouping").append(...groupings.map((name) => new Option(name === "page" ? "nothing" : name, name)));
    fillLegend(this);
    wireSearch(this);
    this.wireControls();
    this.restore();
  }

  wireControls() {
    byId("grouping").onchange = ({ target }) => this.go({ group: target.value, camera: "" });
    byId("sizing").onchange = ({ target }) => this.go({ size: target.value });
    byId("hide-leaves").onchange = ({ target }) => this.go({ hideLeaves: target.checked ? "1" : "" });
    byId("cross-links").onchange = ({ target }) => this.go({ crossLinks: target.checked ? "1" : "" });
    byId("broken-links").onclick = () => this.list("failed");
    byId("zoom-in").onclick = () => this.drawing?.zoom(ZOOM_STEP);
    byId("zoom-out").onclick = () => this.drawing?.zoom(1 / ZOOM_STEP);
    byId("reset").onclick = () => this.go(this.defaults);
    this.pointer = new Pointer({
      // The camera stays still, since the map must not shift between the two clicks of a double click.
      onClick: (node) => (node === null ? this.scene.hasFocus || this.go({ page: "" }) : this.go({ page: this.view.id(node) })),
      onDoubleClick: (node) => this.go({ page: this.view.id(node), focus: "1", camera: "" }),
    });
    addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("popstate", () => this.restore());
    addEventListener("resize", () => {
      this.drawing?.sigma.resize();
      this.drawing?.show(this.scene);
      this.aimCamera({ atOnce: true });
    });
  }

  viewOf(name) {
    return (this.views[name] ??= new View(this.data.views[name]));
  }

  restore() {
    this.state = stateInAddress(this.defaults);
    if (!Object.hasOwn(this.data.views, this.state.group)) this.state.group = this.defaults.group;
    this.render();
    this.aimCamera({ atOnce: true });
  }

  go(changes, { replace = false } = {}) {
    this.saveAddress();
    this.state = { ...this.state, ...changes };
    if (!replace && addressOf(this.state, this.defaults) !== (location.hash || "#")) history.pushState(null, "", location.href);
    this.saveAddress();
    this.render();
    if ("camera" in changes || "hide" in changes) this.aimCamera();
    else if (this.drawing) this.keepCamera();
  }

  saveAddress() {
    clearTimeout(this.cameraTimer);
    const address = addressOf(this.state, this.defaults);
    if (address !== (location.hash || "#")) history.replaceState(null, "", address);
  }

  render() {
    const { state } = this;
    this.view = this.viewOf(state.group);
    const scene = (this.scene = new Scene(state, this.pages, this.view, this.data.broken));
    byId("grouping").value = state.group;
    byId("sizing").value = state.size;
    byId("hide-leaves").checked = Boolean(state.hideLeaves);
    byId("cross-links").checked = scene.crossLinks;
    for (const box of byId("legend").querySelectorAll("input")) box.checked = !scene.hiddenKinds.has(box.name);
    showPanel(this);
    showSearch(this);
    if (this.drawing?.view === this.view) this.drawing.show(scene);
    else if (this.canDraw) this.draw();
    const leftOut = scene.crossLinks && this.drawing?.leftOut;
    byId("shown").textContent =
      `Showing ${number(scene.shown.size)} of ${number(this.view.nodes.length)}.` +
      (leftOut ? ` The longest ${counted(leftOut, "cross-link")} appear on a click.` : "");
    const subject = scene.subject ? `${scene.subject.view.name(scene.subject.node)} · ` : "";
    document.title = `${subject}Link map of ${this.data.site}`;
  }

  draw() {
    this.drawing?.camera.removeAllListeners("updated");
    this.drawing?.sigma.kill();
    this.drawing = new Drawing(byId("map"), this.scene, [byId("camera"), byId("panel")]);
    this.pointer.watch(this.drawing);
    this.drawing.camera.on("updated", () => this.noteCamera());
  }

  framing() {
    const [map, panel] = ["map", "panel"].map((id) => byId(id).getBoundingClientRect());
    const covered = panel.top < map.bottom - 1 && panel.left > map.left ? panel.width : 0;
    return this.drawing.framing(this.scene.inFrame(), covered);
  }

  aimCamera(how) {
    this.framed = this.drawing && this.framing();
    this.drawing?.move(cameraOf(this.state.camera) ?? this.framed, how);
  }

  keepCamera() {
    this.framed = this.framing();
    this.noteCamera();
  }

  // The address leaves the camera out while it is where `framing` puts it, which suits any size of screen.
  noteCamera() {
    const words = cameraInWords(this.drawing.camera);
    this.state.camera = words === cameraInWords(this.framed) ? "" : words;
    clearTimeout(this.cameraTimer);
    this.cameraTimer = setTimeout(() => this.saveAddress(), CAMERA_REST_MS);
  }

  visit(id) {
    this.go({ page: id, q: "", camera: "" });
    focusPanel();
  }

  list(kind) {
    this.go({ list: kind, q: "", page: "", focus: "", camera: "" });
    focusPanel();
  }

  toggleFocus() {
    if (this.scene.chosen !== null) this.go({ focus: this.scene.hasFocus ? "" : "1", camera: "" });
  }

  toggleKind(kind) {
    const hidden = new Set(this.scene.hiddenKinds);
    if (!hidden.delete(kind)) hidden.add(kind);
    this.go({ hide: [...hidden].join(",") });
  }

  // Closes one thing at a time, the innermost first.
  escape() {
    document.activeElement.blur();
    const open = ["q", "focus", "page", "list"].find((name) => this.state[name]);
    if (open) this.go({ [open]: "" });
  }

  onKey(event) {
    const isTyping = event.target.matches("#search, select") && event.key !== "Escape";
    if (isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      "/": () => byId("search").focus(),
      Escape: () => this.escape(),
      f: () => this.toggleFocus(),
      F: () => this.toggleFocus(),
      0: byId("reset").onclick,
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
