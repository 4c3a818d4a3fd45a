// Tabs on a slide. A click chooses one, and so does the clicker: each after the first is a step.

/** The radio button of each tab, with its label and its content. */
export function tabsOf(set) {
  const own = (selector) => [...set.querySelectorAll(`:scope > ${selector}`)];
  const [labels, blocks] = [own(".tabbed-labels > label"), own(".tabbed-content > .tabbed-block")];
  return own("input").map((input, index) => ({
    input,
    label: labels[index],
    block: blocks[index],
  }));
}

/** Marks the chosen tab for the style sheet, and chooses the last one whose step has come. */
export function followSteps(tabs) {
  const show = () => {
    for (const { input, label, block } of tabs) {
      for (const part of [label, block]) part.toggleAttribute("data-chosen", input.checked);
    }
  };
  let reached = tabs[0];
  const steps = new MutationObserver(() => {
    const last = tabs.findLast(({ input }) => input.matches(".visible")) ?? tabs[0];
    if (last === reached) return;
    reached = last;
    last.input.checked = true;
    last.input.dispatchEvent(new Event("input"));
  });
  for (const { input } of tabs) {
    input.addEventListener("input", show);
    steps.observe(input, { attributeFilter: ["class"] });
  }
  show();
}
