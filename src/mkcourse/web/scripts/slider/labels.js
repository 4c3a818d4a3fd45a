// Puts each label beside its shape: clear of the other labels, and of the ink where it can be.

const MOST_ANCHORS = 24;
const CROWD = 4;
const MOST_DOTS_A_SEGMENT = 2000;

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

// Points along a shape, close enough that no label fits between two, and inside the plot.
function dotsAlong({ style, runs }, plot, em) {
  const isJoined = style.kind === "line" || style.kind === "area";
  const dots = [];
  const add = (x, y) => {
    const last = dots.at(-1);
    const isInside = x > plot.left - 1 && x < plot.right + 1 && y > plot.top - 1;
    const isNew = !last || distance(last, [x, y]) > em / 4;
    if (isInside && y < plot.bottom + 1 && isNew) dots.push([x, y]);
  };
  for (const run of runs) {
    run.forEach(([x, y], index) => {
      const [fromX, fromY] = isJoined && index ? run[index - 1] : [x, y];
      const steps = Math.min(Math.hypot(x - fromX, y - fromY) / (em / 3), MOST_DOTS_A_SEGMENT);
      for (let step = 1; step < steps; step++) {
        add(fromX + ((x - fromX) * step) / steps, fromY + ((y - fromY) * step) / steps);
      }
      add(x, y);
    });
  }
  return dots;
}

// Candidate boxes for a label, by their centres. A curve's end is best, unless it ends on the axis.
function candidates({ style }, dots, { width, height, em }, floor) {
  const isUpright = dots.every(([x]) => x === dots[0][0]);
  const byHeight = style.kind === "area" || isUpright || dots.at(-1)[1] > floor - em / 2;
  const ordered = dots.toSorted((a, b) => (byHeight ? a[1] - b[1] : b[0] - a[0]));
  const [dx, dy] = [width / 2 + 0.65 * em, height / 2 + 0.4 * em];
  const boxes = [];
  const add = (key, [x, y], right, down, cost) =>
    boxes.push({
      key,
      anchor: [x, y],
      x: x + right,
      y: y + down,
      width,
      height,
      cost,
    });
  for (let nudge = -16; nudge <= 16; nudge++) {
    add("end", ordered[0], dx, (nudge * em) / 4, Math.abs(nudge) * 0.8);
  }
  const count = Math.min(ordered.length, MOST_ANCHORS);
  for (let index = 0; index < count; index++) {
    const anchor = ordered[Math.floor((index * ordered.length) / count)];
    for (const across of [-1, 0, 1]) {
      for (const down of [-1, 0, 1]) {
        const cost = 3 + (4 * index) / count + (down > 0 ? 0.3 : 0) + (across && down ? 1 : 0);
        add(`${index} ${across} ${down}`, anchor, across * dx, down * dy, cost);
      }
    }
  }
  return boxes;
}

const covered = (box, dots, margin) =>
  dots.filter(
    ([x, y]) =>
      Math.abs(x - box.x) < box.width / 2 + margin && Math.abs(y - box.y) < box.height / 2 + margin,
  ).length;

const overlap = (a, b, gap) =>
  Math.abs(a.x - b.x) < (a.width + b.width) / 2 + gap &&
  Math.abs(a.y - b.y) < (a.height + b.height) / 2;

const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

// Many curves that end together are named in a column, in the order of their ends.
function column(shapes, dots, { plot, width, em, measure }) {
  const height = 1.15 * em;
  const ends = shapes.flatMap((shape, index) => {
    if (!shape.label || shape.style.kind !== "line" || !dots[index].length) return [];
    const [x, y] = dots[index].reduce((a, b) => (b[0] > a[0] ? b : a));
    return { shape, x, y, width: measure(shape.label), height };
  });
  const right = Math.max(...ends.map((end) => end.x));
  const left = Math.min(right, plot.right) + em / 2;
  const boxes = ends
    .filter((end) => end.x > right - 0.1 * width && left + end.width <= width)
    .map((end) => ({ ...end, x: left + end.width / 2 }))
    .sort((a, b) => a.y - b.y);
  if (boxes.length < CROWD) return [];
  let edge = plot.top - height;
  for (const box of boxes) edge = box.y = Math.max(box.y, edge + height);
  edge = plot.bottom + height;
  for (const box of boxes.toReversed()) edge = box.y = Math.min(box.y, edge - height);
  return boxes;
}

// `previous` maps a label to its last box, so that labels keep still while the slider moves.
export function placeLabels(shapes, room, previous) {
  const { plot, width, em, measure } = room;
  const dots = shapes.map((shape) => dotsAlong(shape, plot, em));
  const placed = column(shapes, dots, room);
  shapes.forEach((shape, index) => {
    const own = dots[index];
    if (!shape.label || !own.length || placed.some((box) => box.shape === shape)) return;
    const isInk = (other, at) => at !== index && shapes[at].style.opacity > 0.3 && other.length;
    const others = dots.filter(isInk).flat();
    const rivals = dots
      .filter((other, at) => isInk(other, at) && shapes[at].style.colour !== shape.style.colour)
      .flat();
    const size = { width: measure(shape.label), height: 1.15 * em, em };
    let best = { cost: Number.POSITIVE_INFINITY };
    for (const box of candidates(shape, own, size, plot.bottom).sort((a, b) => a.cost - b.cost)) {
      if (box.cost - 2 > best.cost) break;
      const x = clamp(box.x, plot.left + box.width / 2, width - box.width / 2);
      const y = clamp(box.y, plot.top, plot.bottom - box.height / 2);
      box.cost += (Math.abs(x - box.x) + Math.abs(y - box.y)) / em;
      Object.assign(box, { x, y });
      const hidden = covered(box, own, 0.1 * em) + covered(box, others, 0.1 * em);
      box.cost += hidden ? 10 + hidden : 0;
      box.cost += box.key !== "end" && covered(box, rivals, 0.7 * em) ? 4 : 0;
      box.cost += rivals.some((dot) => distance(dot, box.anchor) < 0.4 * em) ? 7 : 0;
      box.cost += placed.some((other) => overlap(box, other, em / 2)) ? 1000 : 0;
      box.cost -= box.key === previous.get(shape.label) ? 2 : 0;
      if (box.cost < best.cost) best = box;
    }
    previous.set(shape.label, best.key);
    placed.push({ ...best, shape });
  });
  return placed;
}
