// What a preview holds. It is loaded with the first one.

const make = (tag, ...children) => {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
};

export async function contentOf(link) {
  if (link.matches(".course-term")) return [link.nextElementSibling.content.cloneNode(true)];
  const { previewTitle, previewText, target } = link.dataset;
  const way = Object.assign(make("a", previewTitle), { href: link.href, tabIndex: -1 });
  const title = previewTitle ? [make("dfn", way)] : [];
  if (target !== undefined) {
    return [...title, ...(await (await import("./targets.js")).copyOfTarget(link))];
  }
  if (previewTitle) return [...title, make("div", previewText ?? "")];
  const reference = document.getElementById(decodeURIComponent(link.hash.slice(1)));
  const entry = reference?.querySelector(".course-entry");
  return entry ? [entry.cloneNode(true)] : [];
}
