// Finds questions through the index of views/learner/questions.py, and takes them from their pages.

import { root } from "../progress/course.js";

const ADDRESSES = ["href", "src", "poster", "data"];
const ASSETS = "link[rel=stylesheet][href*='assets/course/'], script[src*='assets/course/']";
const SRCSET_URL = /(^|,)(\s*)([^\s,]+)/g;

async function fetched(url) {
  const response = await fetch(url, { cache: "no-cache" });
  if (!response.ok) throw new Error(`${url}: ${response.status}`);
  return response;
}

export class Catalogue {
  #folder;
  #count;
  #pieces = new Map();

  constructor(folder, count) {
    this.#folder = folder;
    this.#count = count;
  }

  // Fetches the index files that hold these ids, and gives every question in them.
  async near(ids) {
    const numbers = ids.map((id) => Number.parseInt(id.slice(2), 16) % this.#count);
    const missing = new Set(numbers.filter((n) => Number.isInteger(n) && !this.#pieces.has(n)));
    const load = async (number) =>
      this.#pieces.set(number, await (await fetched(`${this.#folder}${number}.json`)).json());
    await Promise.all([...missing].map(load));
    return [...this.#pieces.values()]
      .flatMap(Object.entries)
      .map(([key, [url, id, title]]) => ({ key, id, title, url: new URL(`./${url}#${id}`, root) }));
  }
}

// The question, then the references that it cites, hidden, for their previews.
export async function fetchQuestion({ url, id }) {
  const response = await fetched(url);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const question = page.getElementById(id);
  if (!question) throw new Error(`${url} has no such question`);
  const references = Object.assign(page.createElement("ul"), { hidden: true });
  for (const link of question.querySelectorAll(".course-citation a")) {
    references.append(page.getElementById(decodeURIComponent(link.hash.slice(1))) ?? "");
  }
  const absolute = (address) => new URL(address, response.url).href;
  for (const part of [question, references]) rebase(part, absolute);
  for (const asset of page.querySelectorAll(ASSETS)) {
    const address = absolute(asset.getAttribute("href") ?? asset.getAttribute("src"));
    if (asset.matches("link")) await addStyles(address);
    else if (question.querySelector(`course-${/([\w-]+)\.js$/.exec(address)?.[1]}`))
      import(address);
  }
  return [question, references];
}

function rebase(part, absolute) {
  for (const name of ADDRESSES) {
    for (const element of part.querySelectorAll(`[${name}]:not(svg *)`)) {
      element.setAttribute(name, absolute(element.getAttribute(name)));
    }
  }
  for (const element of part.querySelectorAll("[srcset]")) {
    element.srcset = element.srcset.replace(SRCSET_URL, (_, a, b, url) => a + b + absolute(url));
  }
}

function addStyles(href) {
  if ([...document.styleSheets].some((sheet) => sheet.href === href)) return;
  return new Promise((done) => {
    const link = { rel: "stylesheet", href, onload: done, onerror: done };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
}
