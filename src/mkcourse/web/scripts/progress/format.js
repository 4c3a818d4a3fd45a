// The format of a learner's progress, as docs/guide/learners.md describes it.
// An entry is named "kind/…/id", and its value is a history: [[time, true or false], …].
// An entry of the kind "code" has the learner's code in place of true.

export const VERSION = 2;
export const FORMAT = "mkcourse-progress";
const KINDS = ["answer", "code", "done", "passed", "task", "worked"];
const YEAR_3000 = Date.UTC(3000, 0);
const DAY = 86_400_000;

// An error whose message is the key, in words.yml, of the text to show the learner.
export class Refusal extends Error {}

const isEvent = (event, name) =>
  Array.isArray(event) &&
  Number.isInteger(event[0]) &&
  event[0] >= 0 &&
  event[0] < YEAR_3000 &&
  (typeof event[1] === "boolean" || (typeof event[1] === "string" && name.startsWith("code/")));

const isKnown = (name) => KINDS.some((kind) => name.startsWith(`${kind}/`));

export const isSound = ([name, value]) =>
  isKnown(name) ? Array.isArray(value) && value.every((each) => isEvent(each, name)) : name !== "";

// Whether an event's time is known to be wrong: it is more than a day from now, in the future.
export const isMisdated = ([time]) => time > Date.now() + DAY;

// One history, with misdated events first so that they hide nothing. Of two events at one time,
// the second corrects the first.
export function merged(...histories) {
  const events = new Map(histories.flat().map((event) => [event[0], event]));
  return [...events.values()].sort((a, b) => isMisdated(b) - isMisdated(a) || a[0] - b[0]);
}

// Merges each `added` entry with the one of its name in `own`. Only answers keep a history.
export function joined(own, added) {
  const join = ([name, value]) => {
    if (!isKnown(name)) return [name, Object.hasOwn(own, name) ? own[name] : value];
    const history = merged(own[name] ?? [], value);
    return [name, name.startsWith("answer/") ? history : history.slice(-1)];
  };
  return Object.fromEntries([...added].map(join));
}

export function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

// The entries of an exported file, if all of it is sound and it belongs to `course`.
export function entriesOf(file, course) {
  if (file?.format !== FORMAT) throw new Refusal("import_unreadable");
  if (file.version > VERSION) throw new Refusal("import_newer");
  // Version 2 only added kinds, so version 1 needs no conversion.
  if (![1, VERSION].includes(file.version) || file.entries?.constructor !== Object) {
    throw new Refusal("import_damaged");
  }
  if (file.course !== course.id && file.name !== course.name) {
    throw new Refusal("import_other_course", { cause: { name: file.name } });
  }
  const entries = Object.entries(file.entries);
  if (!entries.every(isSound)) throw new Refusal("import_damaged");
  return entries;
}
