// Marks the cells of a derivation: an alignment whose last column gives a reason for each line.
// KaTeX draws a table column by column. With each cell's row, derivations.css can lay it out anew.

// In em. Where the two sides are too wide for a phone, a long left side gets a line of its own.
const PHONE = 21;
const LONG = 3;

const has = (node, name) => node.classes?.includes(name);
const shown = (node) => (node.children ?? []).filter((child) => !has(child, "katex-strut"));
const isBlank = (node) =>
  !node.text &&
  node.classes?.every((name) => ["mord", "mspace", "pstrut"].includes(name)) &&
  shown(node).every(isBlank);
const cellsOf = (column) => column.children[0].children[0].children[0].children;
const isEmpty = (column) => cellsOf(column).every(isBlank);
const baselineOf = (cell) =>
  Number.parseFloat(cell.style.top) + Number.parseFloat(cell.children[0].style.height);

// Roughly: KaTeX knows no widths but those of single characters and spaces.
function widthOf(node) {
  if (has(node, "vlist-s")) return 0;
  if (node.text) return 0.55 * node.text.length;
  const widths = (node.children ?? []).map(widthOf);
  const width = has(node, "vlist") ? Math.max(0, ...widths) : widths.reduce((a, b) => a + b, 0);
  const space = has(node, "mspace") ? Number.parseFloat(node.style.marginRight) || 0 : 0;
  return space + width * (has(node, "katex-sizing") ? 0.7 : 1);
}

function markDerivation(tree) {
  const drawn = tree.children[0].children[1];
  const tag = drawn.children.find((child) => has(child, "katex-tag"));
  const path = [drawn];
  for (let node = drawn; !has(node, "mtable"); path.push(node)) {
    const children = shown(node).filter((child) => child !== tag);
    if (children.length !== 1) return;
    [node] = children;
  }
  const columns = path.at(-1).children.filter((child) => !has(child, "arraycolsep"));
  const alignments = columns.map((column) => column.classes[0]?.replace("col-align-", ""));
  // `a &= b && reason` or `a &= b & reason`, but not the two equations of `a &= b & c &= d`.
  const isDerivation = /^rlrl?$/.test(alignments.join("")) && columns.slice(2, -1).every(isEmpty);
  if (!isDerivation || isEmpty(columns.at(-1))) return;

  const baselines = cellsOf(columns[0]).map(baselineOf);
  const isWide = widthOf(columns[0]) + widthOf(columns[1]) > PHONE;
  const isLong = (cell) => isWide && widthOf(cell) > LONG;
  const roles = { left: columns[0], right: columns[1], reason: columns.at(-1) };
  if (tag && has(tag.children[0], "vlist-t")) roles.number = tag;
  for (const [role, column] of Object.entries(roles)) {
    for (const cell of cellsOf(column).filter((each) => !isBlank(each))) {
      const row = baselines.findIndex((each) => Math.abs(each - baselineOf(cell)) < 0.01);
      cell.classes.push(`course-${role === "left" && isLong(cell) ? "long" : role}`);
      cell.style["--row"] = String(row);
    }
  }
  tree.classes.push("course-derivation");
}

globalThis.markDerivation = markDerivation;
