// Fetches another page of the site, so that a part of it can be shown in this one.

const ADDRESSES = ["href", "src", "poster", "data"];
const SRCSET_URL = /(^|,)(\s*)([^\s,]+)/g;

export async function fetched(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

// The page, and a function that makes one of its addresses absolute.
export async function fetchPage(url) {
  const response = await fetched(url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  return { page, absolute: (address) => new URL(address, response.url).href };
}

export function rebase(part, absolute) {
  for (const name of ADDRESSES) {
    for (const element of part.querySelectorAll(`[${name}]:not(svg *)`)) {
      element.setAttribute(name, absolute(element.getAttribute(name)));
    }
  }
  for (const element of part.querySelectorAll("[srcset]")) {
    element.srcset = element.srcset.replace(SRCSET_URL, (_, a, b, url) => a + b + absolute(url));
  }
}

export function addStyles(href) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  return new Promise((done) => {
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
}
