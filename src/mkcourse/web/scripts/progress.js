// <course-progress>: stores what the learner does on this page, and shows what is stored.

import { element, fill, store } from "./progress/course.js";
import { addGrading, namesOf } from "./progress/grading.js";

const span = (className, textContent) =>
  Object.assign(document.createElement("span"), { className, textContent });

function keepGrade(question, page) {
  const buttons = addGrading(question, () => store.record("worked", page, true));
  const mark = span("course-last-grade", "");
  question.querySelector(":scope > details > summary").append(" ", mark);
  store.watch(() => {
    const got = store.latest("answer", namesOf(question).key);
    const pressed = buttons.find((button) => (button.value === "got") === got);
    for (const button of buttons) button.setAttribute("aria-pressed", button === pressed);
    mark.textContent = pressed?.textContent ?? "";
    mark.dataset.grade = pressed?.value ?? "";
  });
}

function keepTick(box, page) {
  const id = box.dataset.stored;
  const [kind, names] =
    id === "done" ? [id, page] : ["task", { name: `${page.name}/${id}`, key: `${page.key}/${id}` }];
  box.parentElement.hidden = false;
  box.addEventListener("change", () => {
    store.record(kind, names, box.checked);
    store.record("worked", page, true);
  });
  store.watch(() => {
    box.checked = store.latest(kind, names.key) ?? box.defaultChecked;
  });
}

function markIfDone(card) {
  const isDone = store.latest("done", card.dataset.courseKey) === true;
  if (isDone === card.hasAttribute("data-done")) return;
  card.toggleAttribute("data-done", isDone);
  if (isDone) card.append(span("course-unseen course-done-text", ` ${element.dataset.doneText}`));
  else card.querySelector(":scope > .course-done-text").remove();
}

function countPassed(fact) {
  const keys = JSON.parse(fact.dataset.exercises);
  const done = keys.filter((key) => store.latest("passed", key)).length;
  const text = fill(fact.dataset.passed, { done, count: keys.length });
  fact.lastElementChild.textContent = done ? text : "";
  fact.classList.toggle("course-succeeded", done === keys.length);
}

class CourseProgress extends HTMLElement {
  connectedCallback() {
    const page = { key: this.dataset.pageKey, name: this.dataset.pageName };
    const all = (selector) => document.querySelectorAll(selector);
    const notice = this.querySelector(".course-notice");
    for (const question of all(".course-question[data-stored]")) keepGrade(question, page);
    for (const box of all("input[data-stored]")) keepTick(box, page);
    store.watch(() => {
      for (const card of all("[data-course-key]")) markIfDone(card);
      for (const fact of all("[data-exercises]")) countPassed(fact);
      notice.textContent = notice.dataset[store.problem] ?? "";
    });
  }
}

customElements.define("course-progress", CourseProgress);
