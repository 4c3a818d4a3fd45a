// Starts Material's search worker when `search.js` says so, and passes messages both ways. On the
// way, a query is put into the course's own spellings.
const [SETUP, QUERY, RESULT] = [0, 2, 3]; // the types of Material's messages
const DASHES = "[\\u2010-\\u2015]+"; // Material parts words only at a plain hyphen
const channel = new BroadcastChannel(location.hash.slice(1));

channel.onmessage = async ({ data: { worker: address, index, suggest } }) => {
  const worker = new Worker(address);
  const [{ Vocabulary }, { config, docs }] = await Promise.all([
    import("./search-spellings.js"),
    fetch(index).then((response) => response.json()),
  ]);
  const vocabulary = new Vocabulary(docs, config.lang.includes("en"));
  const unanswered = [];

  self.onmessage = ({ data: { type, data } }) => {
    if (type !== QUERY) return;
    unanswered.push(vocabulary.respell(data));
    worker.postMessage({ type, data: unanswered.at(-1).query });
  };
  worker.onmessage = ({ data: message }) => {
    if (message.type === RESULT) {
      const { words } = unanswered.shift();
      for (const { terms } of message.data.items.flat()) excuseOtherSpellings(terms, words);
    }
    postMessage(message);
  };
  config.separator += `|${DASHES}`;
  worker.postMessage({ type: SETUP, data: { config, docs, options: { suggest } } });
};
channel.postMessage("listening");

// A result lists the terms that it lacks. It lacks none of a word that it has in any spelling.
function excuseOtherSpellings(terms, words) {
  for (const spellings of words) {
    const parts = spellings.map((spelling) => spelling.split("-"));
    if (!parts.some((each) => each.every((part) => terms[part] !== false))) continue;
    for (const part of parts.flat()) if (!terms[part]) delete terms[part];
  }
}
