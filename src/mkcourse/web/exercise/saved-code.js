// Keeps an editor and the stored progress in step, in this tab and in others.

import { store } from "../scripts/progress/course.js";

const PAUSE = 400; // milliseconds without a key

export class SavedCode {
  #editor;
  #stub;
  #names;
  #page;
  #timer;

  constructor(editor, stub, names, page) {
    [this.#editor, this.#stub, this.#names, this.#page] = [editor, stub, names, page];
    store.watch(() => {
      if (!this.#timer) editor.code = SavedCode.read(names, stub);
    });
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("pagehide", () => this.flush());
    addEventListener("blur", () => this.flush());
  }

  // An untouched stub is stored as `false`, so that the author's next stub takes its place.
  static read(names, stub) {
    const code = store.latest("code", names.key);
    return typeof code === "string" ? code : stub;
  }

  saveSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), PAUSE);
  }

  flush() {
    if (!this.#timer) return;
    const { code } = this.#editor;
    store.record("code", this.#names, code !== this.#stub && code);
    store.record("worked", this.#page, true);
    this.#timer = clearTimeout(this.#timer);
  }
}
