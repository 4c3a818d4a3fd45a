// Turns the runner's result into elements. Whatever Python gave stays text.

import { fill } from "../scripts/progress/course.js";

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), className && { className });
  element.append(...children.filter(Boolean));
  return element;
}

const code = (text) => make("code", "", text);

// One sentence on what went wrong.
export function headline({ error, message, source }, words) {
  if (error === "NotImplementedError" && !message) return words.unwritten;
  return [error, message].filter(Boolean).join(": ") || source;
}

function failureBox(failure, words) {
  const { part, source, traceback, values } = failure;
  const title = headline(failure, words);
  const place = (frame) => fill(frame.function ? words.line_in : words.line, frame);
  const frames = traceback.map((frame) => make("li", "", place(frame), " ", code(frame.source)));
  const pairs = values.map(([text, value]) =>
    make("li", "", code(text), ` ${words.is} `, code(value)),
  );
  return make(
    "div",
    "course-failure",
    title !== source && make("p", "course-failure-message", title),
    part !== "code" && make("p", "", code(source)),
    frames.length + pairs.length > 0 && make("ul", "", ...frames, ...pairs),
  );
}

export function printedBox(text, words) {
  const box = make("div", "course-printed", text);
  return Object.assign(box, { tabIndex: 0, role: "group", ariaLabel: words.output });
}

function figure(png, index, words) {
  const alt = fill(words.figure, { number: index + 1 });
  return Object.assign(new Image(), { alt, srcset: `data:image/png;base64,${png} 2x` });
}

export function resultElements(result, words) {
  const { error, checks, printed, is_cut, value, figures } = result;
  // One mistake in the learner's code often fails every check in the same way.
  const same = (each) => JSON.stringify(each.error ? [each.message, each.traceback] : each);
  const failures = new Map();
  for (const each of [error, ...checks].filter(Boolean)) {
    if (!failures.has(same(each))) failures.set(same(each), failureBox(each, words));
  }
  const text = [printed.replace(/\n$/, ""), value].filter(Boolean).join("\n");
  return [
    ...failures.values(),
    text && printedBox(text, words),
    is_cut && make("p", "course-hint", words.output_cut),
    ...figures.map((png, index) => figure(png, index, words)),
  ].filter(Boolean);
}
