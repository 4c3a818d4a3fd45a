// "Got it" and "Not yet", under a question's answer.

import { element, store } from "./course.js";

const TIME_TO_CORRECT = 60_000;

export function namesOf(question) {
  const { stored, shared } = question.dataset;
  return { name: stored, key: shared === undefined ? stored.split("/")[1] : stored };
}

export function addGrading(question, onGraded) {
  const grading = element.querySelector("template").content.firstElementChild.cloneNode(true);
  const names = namesOf(question);
  let given = -Infinity; // the time of the last grade that these buttons gave
  for (const button of grading.children) {
    button.addEventListener("click", () => {
      const corrects = Math.abs(Date.now() - given) < TIME_TO_CORRECT;
      store.record("answer", names, button.value === "got", corrects ? given : undefined);
      given = store.time("answer", names.key);
      onGraded();
    });
  }
  question.querySelector(":scope > details").append(grading);
  return [...grading.children];
}
