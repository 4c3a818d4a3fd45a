// CodeMirror, set up for a few lines of Python.

import * as cm from "../vendor/codemirror/index.js";

const { tags } = cm;
// Pygments' classes, so that code has the same colours as elsewhere, in either theme.
const colours = cm.HighlightStyle.define([
  { tag: tags.keyword, class: "k" },
  { tag: [tags.bool, tags.null], class: "kc" },
  { tag: tags.string, class: "s" },
  { tag: tags.number, class: "m" },
  { tag: tags.comment, class: "c1" },
  { tag: tags.operator, class: "o" },
]);

// Tab indents only while one is editing. So it passes through the page, and leaves after Escape.
function tabWithoutTrap() {
  let isEditing = false;
  const set = (value) => () => {
    isEditing = value;
  };
  return [
    cm.EditorView.domEventObservers({
      blur: set(false),
      pointerup: set(true),
      keydown({ key }) {
        if (key !== "Tab" && key !== "Shift") isEditing = key !== "Escape";
      },
    }),
    cm.keymap.of([
      {
        key: "Tab",
        run: (view) => isEditing && cm.indentMore(view),
        shift: (view) => isEditing && cm.indentLess(view),
      },
    ]),
  ];
}

export class Editor {
  #view;

  // `keys` has a function for each shortcut, and `onEdit` hears only of the learner's own edits.
  constructor(parent, { code, label, description, keys, onEdit }) {
    const shortcuts = Object.entries(keys).map(([key, act]) => ({
      key,
      run() {
        act();
        return true;
      },
    }));
    this.#view = new cm.EditorView({
      parent,
      doc: code,
      extensions: [
        tabWithoutTrap(),
        cm.keymap.of([...shortcuts, ...cm.defaultKeymap, ...cm.historyKeymap]),
        cm.history(),
        cm.lineNumbers(),
        cm.pythonLanguage,
        cm.syntaxHighlighting(colours),
        cm.indentUnit.of("    "),
        cm.indentOnInput(),
        cm.bracketMatching(),
        cm.EditorView.contentAttributes.of({
          "aria-label": label,
          "aria-describedby": description,
          tabindex: 0,
        }),
        cm.EditorView.updateListener.of(({ transactions }) => {
          if (transactions.some((each) => each.docChanged && !each.isUserEvent("set"))) onEdit();
        }),
      ],
    });
  }

  get code() {
    return this.#view.state.doc.toString();
  }

  // The learner can undo this.
  set code(insert) {
    if (insert === this.code) return;
    this.#view.dispatch({
      changes: { from: 0, to: this.#view.state.doc.length, insert },
      userEvent: "set",
      annotations: cm.isolateHistory.of("full"),
    });
  }
}
