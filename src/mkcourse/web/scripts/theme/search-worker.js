// Starts Material's search worker when `lazy-search.js` says so, and passes messages both ways.
const SETUP = 0; // the type of Material's first message to its worker
const channel = new BroadcastChannel(location.hash.slice(1));

channel.onmessage = async ({ data: { worker: address, index, suggest } }) => {
  const worker = new Worker(address);
  worker.onmessage = ({ data }) => postMessage(data);
  self.onmessage = ({ data }) => worker.postMessage(data);
  const { config, docs } = await (await fetch(index)).json();
  worker.postMessage({ type: SETUP, data: { config, docs, options: { suggest } } });
};
channel.postMessage("listening");
