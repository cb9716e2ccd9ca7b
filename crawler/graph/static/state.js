// What the user has chosen to see. It lives in the page's address, so Back, a reload and a copied link keep it.
// Every value is a string, and a switch is "1" or "".

const CROWDED = 10000; // nodes, beyond which cross-links are drawn only on request

function defaultState(view, group) {
  const outside = view.kind.filter((kind) => kind === "external").length;
  return {
    group,
    size: "links",
    hide: outside > view.nodes.length / 2 ? "external" : "", // kinds, with commas between
    hideLeaves: "",
    crossLinks: view.nodes.length <= CROWDED ? "1" : "",
    q: "",
    list: "", // a kind
    page: "", // a node's id
    focus: "",
    camera: "", // x, y and ratio; empty while it frames what Scene.inFrame gives
  };
}

const stateInAddress = (defaults) => ({ ...defaults, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) });

function addressOf(state, defaults) {
  const changed = Object.entries(state).filter(([name, value]) => value !== defaults[name]);
  return `#${new URLSearchParams(changed)}`;
}

const cameraInWords = ({ x, y, ratio }) => [x, y, ratio].map((value) => value.toFixed(5)).join("_");

function cameraOf(words) {
  const [x, y, ratio] = words.split("_").map(Number);
  return Number.isFinite(x + y) && ratio > 0 ? { x, y, ratio, angle: 0 } : null;
}
