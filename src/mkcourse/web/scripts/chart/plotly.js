import { recolour, recolouring } from "./palette.js";

const NARROW = 480;
const HAS_CELLS = ["heatmap", "image", "contour", "histogram2d"];

export async function drawPlotly(window, holder, room) {
  const { Plotly } = window;
  const { data, layout = {}, frames, config } = window.JSON.parse(window.chart);
  const isNarrow = room.width < NARROW;
  const isTouched = matchMedia("(pointer: coarse)").matches;
  // Plotly Express keeps room for a title that is not there.
  if (!layout.title?.text && layout.margin?.t === 60) layout.margin.t = 30;
  const template = layout.template?.layout ?? {};
  // What the author set in the figure itself wins over its template.
  const defaults = {
    paper_bgcolor: "#fff",
    plot_bgcolor: "#fff",
    ...template,
    font: { color: "#444", ...template.font },
    margin: {
      l: isNarrow ? 10 : 50,
      r: 20,
      b: 50,
      t: layout.title?.text ? 60 : 30,
      ...template.margin,
    },
    xaxis: { automargin: true, ...template.xaxis },
    yaxis: { automargin: true, ...template.yaxis },
    ...(isNarrow && { legend: { orientation: "h", yref: "container", y: 0, yanchor: "bottom" } }),
    ...(isNarrow && { scene: { camera: { eye: { x: 1.9, y: 1.9, z: 1.9 } }, ...template.scene } }),
    ...(isTouched && { dragmode: false }), // or a finger could not scroll past it
  };
  layout.template = { ...layout.template, layout: defaults };

  const change = recolouring(room.palette, layout.paper_bgcolor ?? defaults.paper_bgcolor);
  // Labels over a heat map keep their colours, which suit its cells.
  const kept = data.some(({ type }) => HAS_CELLS.includes(type)) && layout.annotations?.splice(0);
  recolour([data, layout, frames], (key) => key.endsWith("color"), change);
  if (kept) layout.annotations = kept;

  const width = room.height ? room.width : Math.min(layout.width ?? Infinity, room.width);
  const usual = layout.height ?? 450;
  const height =
    room.height ??
    Math.max(Math.min(usual, 360), usual * Math.min(1, width / (layout.width ?? 640)));
  holder.style.cssText = `width: ${width}px; height: ${height}px`;
  await Plotly.newPlot(holder, {
    data,
    frames,
    layout: { ...layout, width, height },
    config: {
      ...config,
      responsive: false,
      displaylogo: false,
      showSendToCloud: false,
      ...(room.isStill && { displayModeBar: false }),
    },
  });
  // A scene would be painted in a later frame, for which printing does not wait.
  if (room.isStill)
    for (const part of Object.values(holder._fullLayout)) part?._scene?.glplot?.redraw();
  return { element: holder, erase: () => Plotly.purge(holder) };
}
