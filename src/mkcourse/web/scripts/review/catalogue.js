// Finds questions through the index of views/learner/questions.py, and takes them from their pages.

import { addStyles, fetched, fetchPage, rebase } from "../pages/fetching.js";
import { root } from "../progress/course.js";

const ASSETS = "link[rel=stylesheet][href*='assets/course/'], script[src*='assets/course/']";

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
  const { page, absolute } = await fetchPage(url);
  const question = page.getElementById(id);
  if (!question) throw new Error(`${url} has no such question`);
  const references = Object.assign(page.createElement("ul"), { hidden: true });
  for (const link of question.querySelectorAll(".course-citation a")) {
    references.append(page.getElementById(decodeURIComponent(link.hash.slice(1))) ?? "");
  }
  for (const part of [question, references]) rebase(part, absolute);
  for (const asset of page.querySelectorAll(ASSETS)) {
    const address = absolute(asset.getAttribute("href") ?? asset.getAttribute("src"));
    if (asset.matches("link")) await addStyles(address);
    else if (question.querySelector(`course-${/([\w-]+)\.js$/.exec(address)?.[1]}`))
      import(address);
  }
  return [question, references];
}
