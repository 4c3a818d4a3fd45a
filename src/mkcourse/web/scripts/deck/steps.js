// Turns a slide's steps into reveal.js fragments. Hidden steps still take up their space.

import { followSteps, tabsOf } from "./tabs.js";

const TABS = ".tabbed-alternate";
const MARKER = ".slide-step";
const ITEM = "li:not(li li)";
const TABLE = ".katex-display .katex-html .mtable:not(.mtable .mtable)";
// For each animation, the elements that start a step.
const STARTS = {
  "animate-bullets": `${ITEM}, :is(ul, ol):not(li *) + *`,
  "animate-items": `${ITEM}, :is(ul, ol):not(li *) + *`,
  "animate-blocks": ".col > *",
  "animate-derivation":
    ".col > :has(.katex-html .mtable):is(.katex-display, :has(.katex-display)) + *",
};

export function markSteps(slide) {
  const starts = [MARKER, ...[...slide.classList].flatMap((name) => STARTS[name] ?? [])].join();
  const isDerivation = slide.classList.contains("animate-derivation");
  const within = [starts, TABS, ...(isDerivation ? [TABLE] : [])].join();
  let count = 0;

  // A step reaches to the end of its column.
  for (const column of slide.querySelectorAll(".col")) {
    let step = 0;
    let isEmpty = false;
    const begin = () => {
      if (!isEmpty) step = ++count;
      isEmpty = true;
    };
    const mark = (element) => {
      if (!step) return;
      element.classList.add("fragment");
      element.dataset.fragmentIndex = step - 1;
    };
    const visit = (element) => {
      if (element.matches(starts)) begin();
      if (element.matches(MARKER)) return;
      mark(element);
      if (isDerivation && element.matches(TABLE)) {
        for (const cells of linesOf(element).slice(1)) {
          step = ++count;
          cells.forEach(mark);
        }
        isEmpty = false;
      } else if (element.matches(TABS)) {
        const [outer, tabs] = [step, tabsOf(element)];
        for (const [index, { input, block }] of tabs.entries()) {
          if (index) {
            input.classList.add("fragment", "custom");
            input.dataset.fragmentIndex = count++;
          }
          [...block.children].forEach(visit);
          step = outer;
        }
        followSteps(tabs);
        isEmpty = false;
      } else if (element.querySelector(within)) {
        isEmpty &&= !element.matches("li");
        const table = element.matches(".katex-display") && element.querySelector(TABLE);
        [...(table ? [table] : element.children)].forEach(visit);
      } else {
        isEmpty = false;
      }
    };
    [...column.children].forEach(visit);
  }
}

// KaTeX draws a table column by column, and leaves out the cells that a line lacks.
// The cells of one line are those that share a baseline.
function linesOf(table) {
  const lines = new Map();
  for (const cell of table.querySelectorAll(
    ":scope > * > .vlist-t > .vlist-r > .vlist > [style]",
  )) {
    const [top, strut] = [cell.style.top, cell.firstChild.style.height].map(Number.parseFloat);
    const known = [...lines.keys()].find((baseline) => Math.abs(baseline - top - strut) < 0.01);
    lines.set(known ?? top + strut, [...(lines.get(known) ?? []), cell]);
  }
  return [...lines].sort(([a], [b]) => a - b).map(([, cells]) => cells);
}
