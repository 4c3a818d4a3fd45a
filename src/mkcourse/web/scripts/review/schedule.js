// Only answers are stored. Replaying them through FSRS gives the day that a question is due.

import { createEmptyCard, fsrs, Rating } from "../../vendor/ts-fsrs/index.js";
import { store } from "../progress/course.js";
import { isMisdated } from "../progress/format.js";

const STEP_MINUTES = 1;
const YEAR = 365 * 86_400_000;

// With one short step, a missed question comes back in the same sitting and a known one does not.
const steps = [`${STEP_MINUTES}m`];
const scheduler = fsrs({ learning_steps: steps, relearning_steps: steps, enable_fuzz: false });

// A question that is a year overdue starts again. FSRS would take a date from a clock that was far
// behind for a feat of memory.
function answered(card, [time, got]) {
  const before = time - card.due > YEAR ? createEmptyCard() : card;
  return scheduler.next(before, new Date(time), got ? Rating.Good : Rating.Again).card;
}

function dueTime(history) {
  const dated = history.filter((event) => !isMisdated(event));
  return dated.reduce(answered, createEmptyCard()).due.getTime();
}

// The catalogue's questions that have been graded, each with the `time` it is due, soonest first.
export async function scheduled(catalogue) {
  const cards = await catalogue.near(store.ids("answer"));
  return cards
    .map((card) => ({ ...card, history: store.history("answer", card.key) }))
    .filter(({ history }) => history.length)
    .map((card) => ({ ...card, time: dueTime(card.history) }))
    .sort((a, b) => a.time - b.time);
}

export function isDue({ time }) {
  return time < Math.max(new Date().setHours(24, 0, 0, 0), Date.now() + 2 * STEP_MINUTES * 60_000);
}
