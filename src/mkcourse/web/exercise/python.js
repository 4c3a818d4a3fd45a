// The page's one Python. It starts with the first request, and again after a stop or a failure.

// Its message names the word to show, and its cause has the details.
export class PythonFailure extends Error {}

class Session {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #ended = Promise.withResolvers();
  onmessage = () => {};
  isReady = false;
  isOver = false;

  constructor() {
    this.#worker.onmessage = ({ data }) => this.onmessage(data);
    // A worker whose own script did not arrive gives a bare event.
    this.#worker.onerror = ({ message }) =>
      this.end(new PythonFailure(message ? "crashed" : "download_failed", { cause: message }));
  }

  async ask(step, job) {
    const { port1, port2 } = new MessageChannel();
    const reply = new Promise((resolve) => {
      port1.onmessage = ({ data: { printed, result, problem, detail } }) => {
        if (printed !== undefined) return this.onmessage({ printed });
        this.isReady = !problem;
        if (problem) this.end(new PythonFailure(problem, { cause: detail }));
        else resolve(result);
      };
    });
    this.#worker.postMessage({ step, job }, [port2]);
    return Promise.race([reply, this.#ended.promise]).finally(() => port1.close());
  }

  end(reason) {
    [this.isReady, this.isOver] = [false, true];
    this.#worker.terminate();
    this.#ended.reject(reason);
  }
}

let session;
let stopCurrent = () => {};

function liveSession() {
  if (!session || session.isOver) session = new Session();
  return session;
}

export const isReady = () => Boolean(session?.isReady);

// Starts Python ahead of the first attempt. If that fails, the attempt will find out for itself.
// Gives whether it was this call that started it.
export async function warmUp(job, listener = () => {}) {
  if (session) return false;
  liveSession().onmessage = listener;
  await session.ask("load", job).catch(() => undefined);
  return true;
}

export const stop = () => stopCurrent();

// Gives the runner's result, or undefined if it is stopped, as it is by any later attempt.
// `listener` gets {progress} while files arrive, {isRunning} once they have, and {printed}.
export async function attempt(job, listener) {
  stop();
  const own = liveSession();
  const stopped = Promise.withResolvers();
  own.onmessage = listener;
  stopCurrent = () => {
    own.onmessage = () => {};
    stopped.resolve(); // the download goes on
  };
  const isLoaded = await Promise.race([stopped.promise, own.ask("load", job).then(() => true)]);
  if (!isLoaded) return undefined;

  listener({ isRunning: true });
  stopCurrent = () => {
    stopped.resolve();
    own.end(new PythonFailure("stopped"));
    session = undefined;
    warmUp(job);
  };
  const result = await Promise.race([stopped.promise, own.ask("run", job)]);
  if (result) stopCurrent = () => {};
  return result;
}
