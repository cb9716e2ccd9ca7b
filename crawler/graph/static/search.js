// The search box: it lists and lights what matches. Enter takes the first, and arrow keys walk the list.
function wireSearch(app) {
  const [box, results] = [byId("search"), byId("results")];
  const take = (node) => {
    clearSearch(app);
    document.activeElement.blur();
    app.visit(node);
  };
  box.oninput = () => {
    const found = box.value.trim() ? app.view.find(box.value) : null;
    results.replaceChildren();
    if (found) results.append(element("small", {}, `${found.length.toLocaleString("en")} found`), pageList(app.view, found, take, 8));
    app.state.found = found && new Set(found);
    app.choose(null);
  };
  box.parentNode.onkeydown = (event) => {
    const stops = [box, ...results.querySelectorAll("button")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) stops[stops.indexOf(event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === box) stops[1]?.click();
    else return;
    event.preventDefault();
  };
}

function clearSearch(app) {
  byId("search").value = "";
  byId("results").replaceChildren();
  app.state.found = null;
}
