import { recolour, recolouring } from "./palette.js";

const COLOUR = /^(fill|stroke|color|background)$|Color$/;
const COMPOSITE = ["facet", "repeat", "concat", "hconcat", "vconcat", "marks"];
const FACETS = ["row", "column", "facet"];
const INK = { fill: "#000" };
// Vega's own colours, which no specification states.
const DEFAULTS = JSON.stringify({
  background: "#fff",
  view: { stroke: "#ddd" },
  axis: { domainColor: "#888", gridColor: "#ddd", tickColor: "#888" },
  style: { "guide-label": INK, "guide-title": INK, "group-title": INK, "group-subtitle": INK },
  text: { color: "#000" },
  rule: { color: "#000" },
});

export async function drawVega(window, holder, room) {
  const [spec, config] = [window.chart, DEFAULTS].map((text) => window.JSON.parse(text));
  const change = recolouring(room.palette, spec.background ?? spec.config?.background);
  // A colour that depends on the data was chosen against the marks behind it.
  const isColour = (key, holder, outer) =>
    COLOUR.test(key) || (key === "value" && COLOUR.test(outer) && !holder.condition);
  recolour([spec, config], isColour, change);

  const loader = window.vega.loader();
  const load = loader.load.bind(loader);
  loader.load = (address, options) => load(room.files.get(address) ?? address, options);
  const tooltip = { theme: room.palette.isDark ? "dark" : "light" };
  const element = holder.appendChild(holder.ownerDocument.createElement("div"));
  const embed = (sizes) =>
    window.vegaEmbed(
      element,
      { ...spec, ...sizes },
      { config, loader, tooltip, actions: false, renderer: "svg" },
    );

  const isSingle =
    !COMPOSITE.some((key) => spec[key]) && !FACETS.some((key) => spec.encoding?.[key]);
  const fitted = { width: room.width, autosize: { type: "fit-x", contains: "padding" } };
  element.style.width = "max-content";
  let drawn = await embed(spec.width === "container" ? fitted : {});
  if (isSingle && element.offsetWidth > room.width) {
    drawn.finalize();
    drawn = await embed(fitted);
  }
  return { element, erase: drawn.finalize };
}
