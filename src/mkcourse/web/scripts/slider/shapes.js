// Draws one shape. `runs` are its stretches of [x, y] pixels; a style's lengths are in points.

import { element } from "./svg.js";

const POINTS_PER_EM = 11;
const ANCHORS = { left: "start", center: "middle", right: "end" };
// The share of a text's height that lies above its point.
const SHARE_ABOVE = {
  top: 0,
  center: 0.5,
  center_baseline: 0.5,
  bottom: 1,
  baseline: 1,
};

const trace = (run) => `M${run.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

const DRAW = {
  line(style, runs, point) {
    const width = style.width * point * 0.9;
    return element("path", {
      d: runs.map(trace).join(""),
      "stroke-width": width,
      "stroke-dasharray": style.dashes.map((length) => length * width).join(" ") || "none",
    });
  },

  area: (_, runs) => element("path", { d: runs.map((run) => `${trace(run)}Z`).join("") }),

  marks(style, runs, point) {
    const mark = ([x, y]) =>
      element("path", {
        d: style.path,
        transform: `matrix(${point} 0 0 ${-point} ${x} ${y})`,
      });
    return element("g", {}, ...runs.flat().map(mark));
  },

  text(style, runs, point) {
    const [right, up] = style.offset ?? [0, 0];
    const lines = style.text.split("\n");
    const linesAbove = lines.length * SHARE_ABOVE[style.baseline];
    const texts = runs.flat().flatMap(([x, y]) =>
      lines.map((line, index) => {
        const dy = `${0.95 + 1.2 * (index - linesAbove)}em`;
        return element("text", { x: x + right * point, y: y - up * point, dy }, line);
      }),
    );
    return element("g", { "text-anchor": ANCHORS[style.align] }, ...texts);
  },
};

export function drawShape({ style, runs }, em) {
  const node = DRAW[style.kind](style, runs, em / POINTS_PER_EM);
  node.setAttribute("class", `slider-${style.kind}${style.hollow ? " slider-hollow" : ""}`);
  node.setAttribute("opacity", style.opacity);
  node.style.setProperty("--slider-colour", style.colour);
  return node;
}

// Coordinates are delta-encoded, with null for a gap.
export function placesOf(steps) {
  let place = 0;
  return steps.map((step) => {
    place += step;
    return step === null ? null : place;
  });
}

export function runsOf(xs, ys, plot) {
  const runs = [[]];
  xs.forEach((x, index) => {
    if (x === null || ys[index] === null) runs.push([]);
    else runs.at(-1).push([plot.x(x), plot.y(ys[index])]);
  });
  return runs.filter((run) => run.length);
}
