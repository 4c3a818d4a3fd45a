// Only answers are stored. Replaying them through FSRS gives the day that a question is due.

import { createEmptyCard, fsrs, Rating } from "../../vendor/ts-fsrs/index.js";

const STEP_MINUTES = 1;

// With one short step, a missed question comes back in the same sitting and a known one does not.
const steps = [`${STEP_MINUTES}m`];
const scheduler = fsrs({ learning_steps: steps, relearning_steps: steps, enable_fuzz: false });

export function dueTime(history) {
  const answer = (card, [time, got]) =>
    scheduler.next(card, new Date(time), got ? Rating.Good : Rating.Again).card;
  return history.reduce(answer, createEmptyCard()).due.getTime();
}

export function endOfToday() {
  return Math.max(new Date().setHours(24, 0, 0, 0), Date.now() + 2 * STEP_MINUTES * 60_000);
}
