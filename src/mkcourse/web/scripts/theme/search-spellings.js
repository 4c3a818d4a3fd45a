// Finds how a course spells a word: the British or the American way, with hyphens or without.

const WORD = /[\p{L}\p{N}]+(?:[-\u2010-\u2015][\p{L}\p{N}]+)*/gu;
const HYPHEN = /[-\u2010-\u2015]/g;
const LONGEST_ENDING = 4; // as in "-ness", or "-ting"
const MOST_VARIANTS = 64;

// British, American, and the patterns of what comes before and after. A rule may be generous,
// since a variant counts only if the course has it.
const DIFFERENCES = [
  ["s", "z", "..[iy]", "[aei]|$"], // optimise, analyse
  ["our", "or", "...|^od"], // colour
  ["re", "er", ".[bgtv]"], // centre, fibre
  ["r", "er", ".[bgtv]", "ed|ing"], // centred
  ["ll", "l", "..[aeiou]", "e[dnr]|i|o[ru]"], // modelling
  ["l", "ll", "(?:enro|fulfi|sti|sta|ski|wi|appa)"], // fulfil, skilful
  ["ae", "e", "", "..."], // haemoglobin
  ["oe", "e", "", "..."], // oestrogen
  ["ogue", "og", "..."], // analogue
  ["c", "s", "(?:def|off|lic|pret)en|practi"], // defence
  ["amme", "am", "gr"], // programme
  ["e", "", "dg|^ag|^lik|^siz", "ment|ing|able"], // judgement
  ["ph", "f", "sul"],
  ["ould", "old", "m"],
  ["aluminium", "aluminum"],
  ["artefact", "artifact"],
  ["cheque", "check"],
  ["grey", "gray"],
  ["manoeuvr", "maneuver"],
  ["plough", "plow"],
  ["sceptic", "skeptic"],
  ["tyre", "tire", "^"],
];
const RULES = DIFFERENCES.flatMap(([british, american, before = "", after = ""]) =>
  [
    [british, american],
    [american, british],
  ].map(([from, to]) => [new RegExp(`(?<=${before})${from}(?=${after})`, "g"), to]),
);

function variants(word) {
  const found = new Set([word]);
  for (const [pattern, to] of RULES) {
    for (const known of [...found].slice(0, MOST_VARIANTS)) {
      for (const { 0: from, index } of known.matchAll(pattern)) {
        found.add(known.slice(0, index) + to + known.slice(index + from.length));
      }
    }
  }
  return [...found];
}

// The start of `spelling` that has `length` letters. A part after a hyphen is kept whole.
function start(spelling, length) {
  const [first, ...rest] = spelling.split("-");
  const parts = [first.slice(0, length)];
  while (parts.join("").length < length) parts.push(rest.shift());
  return parts.join("-");
}

export class Vocabulary {
  #words = []; // each without hyphens, and as it is spelled
  #isEnglish;

  constructor(docs, isEnglish) {
    const texts = docs.map(({ title, text }) => `${title} ${text}`.toLowerCase());
    const whole = new Set(texts.flatMap((text) => text.match(WORD) ?? []));
    for (const word of new Set([...whole].flatMap((word) => [word, ...word.split(HYPHEN)]))) {
      this.#words.push([word.replace(HYPHEN, ""), word.replace(HYPHEN, "-")]);
    }
    this.#isEnglish = isEnglish;
  }

  // The query with each word in all of the course's spellings, and those spellings.
  respell(typed) {
    const words = [];
    const query = typed.replace(/"[^"]*"|\S+/g, (clause) => {
      // A word that is quoted, required, excluded, boosted or in a field has no alternatives.
      const isPlain = !/^[+-]|["^~:*]/.test(clause);
      return clause.replace(WORD, (word) => {
        const spellings = this.#spellings(word.toLowerCase().replace(HYPHEN, "-"));
        words.push(spellings);
        return isPlain ? spellings.join(" ") : spellings[0];
      });
    });
    return { query, words };
  }

  #spellings(word) {
    const bare = word.replace(HYPHEN, "");
    const matches = (this.#isEnglish ? variants(bare) : [bare]).flatMap((variant) =>
      this.#words
        .filter(([letters]) => letters.startsWith(variant))
        .map(([letters, spelling]) => ({
          spelling: start(spelling, variant.length),
          ending: letters.length - variant.length,
        })),
    );
    // Search matches the starts of words, but "enter" must not find "entrepreneur".
    const near = matches.filter((m) => m.ending <= LONGEST_ENDING || m.spelling === word);
    const found = new Set((near.length ? near : matches).map(({ spelling }) => spelling));
    if (found.size) return found.has(word) ? [...new Set([word, ...found])] : [...found];
    if (bare === word) return [word];
    const parts = word.split("-").map((part) => this.#spellings(part)[0]);
    return [parts.join("-")];
  }
}
