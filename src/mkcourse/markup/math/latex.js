// What LaTeX and Jupyter's MathJax take, and KaTeX alone does not.
// A macro that is a function gets KaTeX's MacroExpander, whose lists of tokens are reversed.

const defineMacro = katex.__defineMacro;
const textOf = (tokens) => tokens.reduce((text, token) => token.text + text, "").trim();
const token = (text) => ({ text });
const braced = (tokens) => [token("}"), ...tokens, token("{")];

function skip(tex, text) {
  tex.consumeSpaces();
  return tex.future().text === text && Boolean(tex.popToken());
}

function optionalArgument(tex) {
  return skip(tex, "[") ? tex.consumeArg(["]"]).tokens : null;
}

// Definitions

// KaTeX has these and LaTeX does not, so \providecommand may take their names.
const KATEX_ONLY =
  /^\\([NRZ]|Reals|reals|Complex|argm(ax|in)|bm|[lr]ang|[Bb]ra(ket)?|[Kk]et|[Ss]et)$/;

function commandName(tex) {
  const { tokens, start } = tex.consumeArg();
  const name = textOf(tokens);
  if (/^\\([a-zA-Z@]+|.)$/.test(name)) return name;
  throw new katex.ParseError(`Not a command's name: ${name}`, start);
}

// Reads `[count][default]{body}`.
function macro(tex) {
  const count = textOf(optionalArgument(tex) ?? [token("0")]);
  if (!/^\d$/.test(count)) throw new katex.ParseError(`Invalid number of arguments: ${count}`);
  const fallback = optionalArgument(tex);
  const expansion = { tokens: tex.consumeArg().tokens, numArgs: Number(count) };
  if (!fallback) return expansion;
  return (use) => {
    use.pushTokens(braced(optionalArgument(use) ?? fallback));
    return expansion;
  };
}

function newcommand(isTaken) {
  return (tex) => {
    skip(tex, "*");
    const name = commandName(tex);
    const definition = macro(tex);
    // As in Jupyter, braces do not end a definition; but people rely on that for \arraystretch.
    if (!isTaken(tex, name)) tex.macros.set(name, definition, name !== "\\arraystretch");
    return "";
  };
}

for (const name of ["\\newcommand", "\\renewcommand", "\\DeclareRobustCommand"]) {
  defineMacro(
    name,
    newcommand(() => false),
  );
}
defineMacro(
  "\\providecommand",
  newcommand(
    (tex, name) => name in tex.macros.current || (tex.isDefined(name) && !KATEX_ONLY.test(name)),
  ),
);
defineMacro("\\DeclareMathOperator", (tex) => {
  const operator = token(skip(tex, "*") ? "\\operatornamewithlimits" : "\\operatorname@");
  const name = commandName(tex);
  const tokens = [...braced(tex.consumeArg().tokens), operator];
  tex.macros.set(name, { tokens, numArgs: 0 }, true);
  return "";
});

// Environments. Ours and the page's are macros, with names such as `\begin{eqnarray}`.

const NUMBERED = /\{(equation|multline|align|alignat|flalign|gather|eqnarray)\}$/;
const POSITIONED = /^\\begin\{(aligned|alignedat|gathered|array)\}$/;

// KaTeX would print the `[t]` of `\begin{aligned}[t]`.
function skipPosition(tex) {
  if (tex.future().text !== "[") return;
  const tokens = [tex.popToken(), tex.popToken(), tex.popToken()].reverse();
  if (!/^\[[tcb]\]$/.test(textOf(tokens))) tex.pushTokens(tokens);
}

for (const command of ["\\begin", "\\end"]) {
  defineMacro(command, (tex) => {
    const { tokens, start, end } = tex.consumeArg();
    const name = `${command}{${textOf(tokens)}}`;
    // One that a macro opens. KaTeX's own numbers are a CSS counter, which no reference can know.
    if (NUMBERED.test(name)) return `${command}{${textOf(tokens)}*}`;
    if (tex.macros.has(name)) return { tokens: [token(name)], numArgs: 0 };
    if (POSITIONED.test(name)) skipPosition(tex);
    tex.pushTokens(start === end ? tokens : [end, ...tokens, start]);
    return null; // KaTeX's own command goes on from here
  });
}

for (const command of ["\\newenvironment", "\\renewenvironment"]) {
  defineMacro(command, (tex) => {
    const name = textOf(tex.consumeArg().tokens);
    tex.macros.set(`\\begin{${name}}`, macro(tex), true);
    tex.macros.set(`\\end{${name}}`, { tokens: tex.consumeArg().tokens, numArgs: 0 }, true);
    return "";
  });
}

function defineEnvironment(name, begin, end) {
  defineMacro(`\\begin{${name}}`, begin);
  defineMacro(`\\end{${name}}`, end);
}

defineEnvironment("eqnarray*", "\\@eqnarray\\begin{align*}", "\\end{align*}");
defineEnvironment("flalign*", "\\begin{align*}", "\\end{align*}");
defineEnvironment(
  "multline*",
  "\\begin{equation*}\\begin{gathered}",
  "\\end{gathered}\\end{equation*}",
);
defineEnvironment("multlined", "\\begin{gathered}", "\\end{gathered}");
for (const name of ["displaymath", "math", "subequations"]) defineEnvironment(name, "", "");

// The `align` that follows, with eqnarray's columns: right, centre, left.
katex.__defineFunction({
  type: "internal",
  names: ["\\@eqnarray"],
  numArgs: 0,
  handler: ({ parser }) => ({
    ...parser.parseFunction(),
    colSeparationType: undefined,
    cols: [..."rcl"].map((align) => {
      return { type: "align", align, pregap: 0, postgap: align === "c" ? 5 / 18 : 0 };
    }),
  }),
});

// Numbers. `numbering.py` ends each numbered row with `\tag*{SLOT}`. It cannot see a `\nonumber` or
// a `\tag` that is inside a macro, so here the slot gives way to those.

const SLOT = /^[\u{f0000}-\u{ffffd}]$/u;

defineMacro("\\tag@literal", (tex) => {
  const { tokens } = tex.consumeArg();
  const isTagged = Boolean(tex.macros.get("\\df@tag"));
  const isRefused = tex.macros.has("\\@nonumber");
  tex.macros.set("\\@nonumber", undefined, true);
  if (SLOT.test(textOf(tokens)) && (isTagged || isRefused)) return "";
  if (isTagged) throw new katex.ParseError("Multiple \\tag");
  tex.pushTokens(braced([...braced(tokens), token("\\text")]));
  return "\\gdef\\df@tag";
});
defineMacro("\\nonumber", "\\gdef\\@nonumber{}");

// Characters. MathJax prints `\text{learning_rate}`, and needs no braces in `x_\max`.

for (const character of "_^#") {
  katex.__defineSymbol("text", "main", "textord", character, character);
}
defineMacro("&", (tex) => (tex.mode === "text" ? "\\&" : null));

for (const character of "_^") {
  defineMacro(character, (tex) => {
    const isCommand = tex.mode === "math" && /^\\[a-zA-Z]/.test(tex.future().text);
    if (isCommand) tex.pushToken(token("\\@script"));
    return null;
  });
}

katex.__defineFunction({
  type: "internal",
  names: ["\\@script"],
  numArgs: 0,
  allowedInArgument: true,
  handler: ({ parser, token: at }) => {
    const script = parser.parseGroup("atom");
    if (!script) throw new katex.ParseError("Expected group after '_' or '^'", at);
    return script;
  },
});

// Commands

const ignoreArgument = (tex) => {
  skip(tex, "*");
  tex.consumeArg();
  return "";
};

for (const [name, definition] of Object.entries({
  "\\mbox": "\\text{#1}",
  "\\ensuremath": "\\TextOrMath{$#1$}{{#1}}",
  "\\textsl": "\\textit{#1}",
  "\\mathbbm": "\\mathds{#1}",
  // KaTeX's blackboard font has no digits.
  "\\mathds": (tex) => {
    const { tokens } = tex.consumeArg();
    if (textOf(tokens) === "1") return "\\html@mathml{\\mathrm{1\\mkern-4.5mu l}}{\\mathbb{1}}";
    tex.pushTokens(braced(tokens));
    return "\\mathbb";
  },
  "\\scr": "\\mathscr",
  "\\iiiint": "\\int\\!\\!\\!\\iiint",
  "\\idotsint": "\\int\\cdots\\int",
  "\\lefteqn": "\\mathrlap{\\displaystyle #1}\\quad",
  "\\shoveleft": "{#1}",
  "\\shoveright": "{#1}",
  "\\eqalign": "\\begin{aligned}#1\\end{aligned}",
  "\\displaylines": "\\begin{gathered}#1\\end{gathered}",
  "\\matrix": "\\begin{matrix}#1\\end{matrix}",
  "\\pmatrix": "\\begin{pmatrix}#1\\end{pmatrix}",
  "\\cases": "\\begin{cases}#1\\end{cases}",
  "\\unicode": (tex) => {
    const code = textOf(tex.consumeArg().tokens).toUpperCase().replace(/^0?X/, '"');
    return `{\\char${code}}`;
  },
  // These steer a printed page, or load an extension.
  "\\hfill": "",
  "\\hfil": "",
  "\\protect": "",
  "\\qedhere": "",
  "\\allowdisplaybreaks": "",
  "\\require": ignoreArgument,
  "\\vspace": ignoreArgument,
})) {
  defineMacro(name, definition);
}

// \message and \show write here, and QuickJS has no console.
globalThis.console = { log() {}, warn() {}, error() {} };
