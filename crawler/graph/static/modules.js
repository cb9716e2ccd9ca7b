// Stands in for webpack's runtime, to reach the modules in the chunks above.
const { Sigma, Graph } = (() => {
  const factories = Object.assign({}, ...self.webpackChunkipysigma.map(([, modules]) => modules));
  const loaded = {};
  function require(name) {
    if (!loaded[name]) {
      const module = (loaded[name] = { exports: {} });
      factories[name].call(module.exports, module, module.exports, require);
    }
    return loaded[name].exports;
  }
  return {
    Sigma: require("./node_modules/sigma/index.js").Sigma,
    Graph: require("./node_modules/graphology/dist/graphology.umd.min.js").DirectedGraph,
  };
})();
