// This course's details, read from the page's <course-progress> element.

import { Store } from "./store.js";

export const element = document.querySelector("course-progress");
export const root = new URL("../../../../", import.meta.url);

const { course, name } = element.dataset;
export const store = new Store({ id: course || root.href, name });

// Puts values into an interface word's {braces}.
export const fill = (word, values) => word.replace(/\{(\w+)\}/g, (_, name) => values[name]);
