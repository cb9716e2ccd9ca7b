// Turns clicks and taps on the map into nodes. sigma's own events know only the dots, and need an exact hit.

const [MOUSE_REACH, FINGER_REACH] = [4, 22]; // pixels by which a click may miss
const DOUBLE_TAP_MS = 400;

// sigma passes a tap on as a click of its own making.
const reachOf = (event) => (event.isFakeSigmaMouseEvent || event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH);

class Pointer {
  first = null; // the last click and its node, if it was on one

  // `onClick` gets null for a click beside every node.
  constructor({ onClick, onDoubleClick }) {
    Object.assign(this, { onClick, onDoubleClick });
    // The first click opens the panel, perhaps under the pointer, so the second is caught before it reaches anything.
    addEventListener("click", (event) => this.catchSecondClick(event), { capture: true });
  }

  watch(drawing) {
    const mouse = drawing.sigma.getMouseCaptor();
    const nodeAt = (place) => drawing.nodeAt(place, reachOf(place.original));
    const click = (place) => {
      const node = nodeAt(place);
      this.first = node === null ? null : { node, click: place.original };
      this.onClick(node);
    };
    mouse.on("click", click);
    // sigma takes any two quick clicks for a double click, however far apart they are.
    mouse.on("doubleClick", (place) => {
      if (nodeAt(place) === null) return;
      place.preventSigmaDefault();
      click(place);
    });
    mouse.on("mousemove", (place) => {
      drawing.hovered = nodeAt(place);
      drawing.container.style.cursor = drawing.hovered === null ? "" : "pointer";
    });
  }

  catchSecondClick(event) {
    const { first } = this;
    this.first = null;
    if (!first) return;
    const isNear = Math.hypot(event.clientX - first.click.clientX, event.clientY - first.click.clientY) <= reachOf(event);
    const isSoon = event.detail === 2 || event.timeStamp - first.click.timeStamp < DOUBLE_TAP_MS;
    if (!isNear || !isSoon) return;
    event.preventDefault();
    event.stopPropagation();
    getSelection().removeAllRanges();
    this.onDoubleClick(first.node);
  }
}
