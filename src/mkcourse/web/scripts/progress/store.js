// One course's progress. Each entry has a key of its own in localStorage, so tabs never overwrite
// each other and entries that this release does not know stay as they are.

import {
  entriesOf,
  FORMAT,
  isMisdated,
  isSound,
  joined,
  merged,
  parsed,
  Refusal,
  VERSION,
} from "./format.js";

const HEADER = /^mkcourse (\S+) $/;
const prefixOf = (id) => `mkcourse ${encodeURIComponent(id)} `;
const lastPart = (name) => name.slice(name.lastIndexOf("/") + 1);

// Merely reading `localStorage` throws where storage is blocked.
function storedKeys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

function exportOf(id) {
  const prefix = prefixOf(id);
  const { "": header, ...stored } = Object.fromEntries(
    storedKeys()
      .filter((key) => key.startsWith(prefix))
      .map((key) => [key.slice(prefix.length), parsed(localStorage.getItem(key))]),
  );
  const { name, version: saved } = header ?? {};
  const version = Math.max(Number(saved) || 0, VERSION);
  const entries = Object.entries(stored).filter((entry) => version > VERSION || isSound(entry));
  return { format: FORMAT, version, course: id, name, entries: Object.fromEntries(entries) };
}

export class Store extends EventTarget {
  #course;
  #prefix;
  #timer;
  #unsaved = new Map(); // what could not be stored lasts as long as the page
  #byId = new Map();
  problem = ""; // the key in words.yml of the reason that something is unsaved

  constructor(course) {
    super();
    this.#course = course;
    this.#prefix = prefixOf(course.id);
    this.#load();
    addEventListener("storage", ({ key }) => {
      if (key !== null && !key.startsWith(this.#prefix)) return;
      clearTimeout(this.#timer); // an import in another tab is thousands of events
      this.#timer = setTimeout(() => this.#load(), 20);
    });
    addEventListener("pageshow", ({ persisted }) => persisted && this.#load());
  }

  watch(show) {
    this.addEventListener("change", show);
    show();
  }

  // `key` is the shortest suffix of an entry's name that is unique in the course. Matching by
  // suffix finds what was stored before a page moved, or before another took the same id.
  history(kind, key) {
    const entries = this.#byId.get(`${kind}/${lastPart(key)}`) ?? [];
    return merged(...entries.filter(([name]) => name.endsWith(`/${key}`)).map((entry) => entry[1]));
  }

  latest(kind, key) {
    return this.history(kind, key).at(-1)?.[1];
  }

  // When the entry last changed; 0 if that is not known.
  time(kind, key) {
    return this.history(kind, key).findLast((event) => !isMisdated(event))?.[0] ?? 0;
  }

  ids(kind) {
    return [...this.#byId.keys()].filter((name) => name.startsWith(`${kind}/`)).map(lastPart);
  }

  // Adds an event after all others, even if the clock was set back. Given a `time`, it corrects one.
  record(kind, { name, key }, value, time = Math.max(Date.now(), this.time(kind, key) + 1)) {
    const entry = `${kind}/${name}`;
    this.#unsaved.set(entry, merged(this.#unsaved.get(entry) ?? [], [[time, value]]));
    try {
      this.#write(this.#unsaved);
      this.#unsaved.clear();
      this.problem = "";
    } catch (refusal) {
      this.problem = refusal.message;
    }
    this.#load();
  }

  export() {
    const file = { ...exportOf(this.#course.id), name: this.#course.name };
    if (file.version > VERSION) return file;
    return { ...file, entries: { ...file.entries, ...joined(file.entries, this.#unsaved) } };
  }

  // Merges an imported file into the store: all of it, or none.
  import(file) {
    this.#write(entriesOf(file, this.#course));
    this.#load();
  }

  reset() {
    if (this.export().version > VERSION) throw new Refusal("storage_newer");
    for (const key of storedKeys()) if (key.startsWith(this.#prefix)) localStorage.removeItem(key);
    this.#unsaved.clear();
    this.#load();
  }

  // Progress in a course of the same name at another address, which may be this one before a move.
  namesakes() {
    return storedKeys()
      .filter((key) => HEADER.test(key) && key !== this.#prefix)
      .map((key) => exportOf(decodeURIComponent(HEADER.exec(key)[1])))
      .filter((file) => file.name === this.#course.name);
  }

  #write(entries) {
    const stored = exportOf(this.#course.id);
    if (stored.version > VERSION) throw new Refusal("storage_newer");
    const header = { version: VERSION, name: this.#course.name };
    const changes = { "": header, ...joined(stored.entries, entries) };
    const undo = [];
    try {
      for (const [name, value] of Object.entries(changes)) {
        const key = this.#prefix + name;
        const before = localStorage.getItem(key);
        localStorage.setItem(key, JSON.stringify(value));
        undo.unshift([key, before]);
      }
    } catch {
      for (const [key, before] of undo) {
        if (before === null) localStorage.removeItem(key);
        else localStorage.setItem(key, before);
      }
      throw new Refusal("storage_blocked");
    }
  }

  #load() {
    const { version, entries } = this.export();
    const readable = version > VERSION ? [...this.#unsaved] : Object.entries(entries);
    this.#byId = new Map();
    for (const [name, value] of readable) {
      const id = `${name.split("/")[0]}/${lastPart(name)}`;
      this.#byId.set(id, [...(this.#byId.get(id) ?? []), [name, value]]);
    }
    this.dispatchEvent(new Event("change"));
  }
}
