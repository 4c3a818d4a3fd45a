// Typesets one page's formulas, in order. They share a table of macros, so definitions last.

const MAX_EXPANSIONS = 10_000;
const MAX_TOKENS = 500_000;
const ONLY_IN_DISPLAY = /can be used only in display mode|works only in display equations/;
const NO_CHARACTER = /[^\t\n\r -\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/u; // in XML
// KaTeX prints a command that it does not trust in `errorColor`, and reports nothing.
const UNTRUSTED_COLOUR = "untrusted!";
const UNTRUSTED = /mathcolor="untrusted!"><mtext[^>]*>(\\\w+)/;

// KaTeX counts expansions, but a macro that doubles its argument fills memory in a few dozen.
katex.__parse("\\a", {
  macros: {
    "\\a": (expander) => {
      const prototype = Object.getPrototypeOf(expander);
      const { pushTokens } = prototype;
      prototype.pushTokens = function (tokens) {
        this.tokenCount = (this.tokenCount ?? 0) + tokens.length;
        if (this.tokenCount > MAX_TOKENS) throw new katex.ParseError("Too many expansions");
        pushTokens.call(this, tokens);
      };
      return "";
    },
  },
});

function render(tex, displayMode, macros) {
  delete macros["\\@nonumber"];
  try {
    const tree = katex.__renderToDomTree(tex, {
      displayMode,
      macros,
      globalGroup: true,
      maxExpand: MAX_EXPANSIONS,
      maxSize: 100,
      strict: false,
      trust: ({ command, url }) => /^\\(href|url)$/.test(command) && /^https?:\/\//i.test(url),
      errorColor: UNTRUSTED_COLOUR,
    });
    if (displayMode) markDerivation(tree);
    const html = tree.toMarkup();
    if (NO_CHARACTER.test(html)) return { error: "Unexpected character", at: 0 };
    if (!html.includes(`color:${UNTRUSTED_COLOUR}`)) return { html };
    const command = html.match(UNTRUSTED)?.[1] ?? "\\href";
    return { error: `Not allowed: ${command}`, at: Math.max(tex.indexOf(command), 0) };
  } catch (error) {
    // Jupyter takes `align` and `\tag` between single dollars.
    if (!displayMode && ONLY_IN_DISPLAY.test(error.message)) return render(tex, true, macros);
    return { error: cause(error), at: error.position ?? 0 };
  }
}

function cause(error) {
  if (error instanceof RangeError) return "It is nested too deeply";
  const message = error.rawMessage ?? error.message;
  const name = message.match(/^Undefined control sequence: (.*)/)?.[1];
  return name && isMathSymbol(name) ? `Can't use '${name}' in text mode` : message;
}

function isMathSymbol(name) {
  try {
    return Boolean(katex.__parse(name));
  } catch {
    return false;
  }
}

globalThis.typeset = (request) => {
  const { formulas, macros } = JSON.parse(request);
  return JSON.stringify(formulas.map(([tex, displayMode]) => render(tex, displayMode, macros)));
};
