// The preview of an equation, a figure, a table or a theorem is a copy of it, from its own page.

import { addStyles, fetchPage, rebase } from "../pages/fetching.js";

const LEFT_OUT = `details, script, iframe, button, input, textarea, .slider-live,
  .course-figure-code, .course-anchor`;

const pages = new Map();

async function load(url) {
  const { page, absolute } = await fetchPage(url);
  rebase(page, absolute);
  const sheets = page.querySelectorAll("link[href$='/labels.css'], link[href*='/vendor/katex/']");
  await Promise.all([...sheets].map((sheet) => addStyles(sheet.href)));
  return page;
}

// Nothing if the page cannot be fetched, as from a disk.
function pageOf({ origin, pathname, href }) {
  if (origin === location.origin && pathname === location.pathname) return document;
  if (!pages.has(pathname)) {
    pages.set(
      pathname,
      load(href).catch(() => void pages.delete(pathname)),
    );
  }
  return pages.get(pathname);
}

export async function copyOfTarget(link) {
  const found = (await pageOf(link))?.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!found) return [];
  // In a document with no window, no custom element starts.
  const inert = document.implementation.createHTMLDocument();
  const copy = inert.importNode(found.matches(".course-anchor") ? found.parentNode : found, true);
  for (const element of copy.querySelectorAll(LEFT_OUT)) element.remove();
  for (const element of [copy, ...copy.querySelectorAll(":not(svg *)")]) {
    element.removeAttribute("id");
    if (element.matches("a, [tabindex]")) element.tabIndex = -1;
    if (element.localName.includes("-")) element.replaceWith(...element.childNodes);
  }
  if (copy.matches("details")) copy.open = true;
  copy.classList.add("course-target");
  return [copy];
}
