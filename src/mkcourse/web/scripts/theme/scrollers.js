// A formula, table or listing that is too wide scrolls inside itself. While it does, the keyboard
// must be able to reach it, and `data-more` names the sides on which there is more.
{
  const SCROLLERS = `.katex-display, .md-typeset :is(p, li, dd):has(> .katex),
    .md-typeset__scrollwrap, .md-typeset pre > code, .slide table`;

  const mark = (element) => {
    const hidden = element.scrollWidth - element.clientWidth;
    const left = element.scrollLeft + (getComputedStyle(element).direction === "rtl" ? hidden : 0);
    if (hidden > 2) {
      element.tabIndex = 0;
      element.dataset.more = [left > 2 && "left", hidden - left > 2 && "right"]
        .filter(Boolean)
        .join(" ");
    } else {
      element.removeAttribute("tabindex");
      delete element.dataset.more;
    }
  };
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) mark(target);
  });
  const watch = () => {
    sizes.disconnect();
    for (const element of document.querySelectorAll(SCROLLERS)) sizes.observe(element);
  };
  const bringsScroller = (node) => node.matches?.(SCROLLERS) || node.querySelector?.(SCROLLERS);

  watch();
  document.fonts.addEventListener("loadingdone", watch);
  // Material wraps tables, and a review card, a preview or the next page may come later.
  new MutationObserver((changes) => {
    if (changes.some(({ addedNodes }) => [...addedNodes].some(bringsScroller))) watch();
  }).observe(document.body, { childList: true, subtree: true });
  addEventListener("scroll", ({ target }) => target.dataset?.more && mark(target), true);
}
