// Pyodide, away from the page so that an endless loop can be stopped. python.js sends the requests.

import { DownloadError, download } from "./downloads.js";

const PYODIDE = new URL("../vendor/pyodide/", import.meta.url).href;
const OUR_MODULES = "/mkcourse";

const get = (file) => download(file, (progress) => postMessage({ progress }));
const failed = Promise.withResolvers();
const fail = (error) => {
  failed.reject(error);
  throw error;
};
const failToDownload = (cause) => fail(new DownloadError(cause.message));

// Pyodide only logs a failed download or compilation, and may then wait for ever.
function watchLoading({ runtime, packages }) {
  addEventListener("unhandledrejection", (event) => {
    if (event.reason instanceof DownloadError) event.preventDefault(); // `failed` has it
  });
  const wheels = Object.values(packages).map((wheel) => [wheel.file_name, wheel]);
  const files = new Map([...Object.entries(runtime), ...wheels]);
  const [fetch, instantiate] = [globalThis.fetch, WebAssembly.instantiateStreaming];
  const headers = { "Content-Type": "application/wasm" }; // which not every host sends
  globalThis.fetch = async (url, options) => {
    const file = files.get(String(url).replace(PYODIDE, ""));
    return file ? new Response(await get(file).catch(fail), { headers }) : fetch(url, options);
  };
  WebAssembly.instantiateStreaming = (...values) => instantiate(...values).catch(fail);
}

async function start(wanted) {
  const modules = Promise.all([import(`${PYODIDE}pyodide.js`), import(`${PYODIDE}pyodide.asm.js`)]);
  modules.catch(failToDownload);
  const manifest = await fetch("python.json", { cache: "no-cache" })
    .then((response) => response.json())
    .catch(failToDownload);
  const packages = wanted.filter((name) => name in manifest.packages);
  const first = [...Object.values(manifest.runtime), ...packages.map((n) => manifest.packages[n])];
  Promise.all(first.map(get)).catch(fail);
  watchLoading(manifest);
  const [{ loadPyodide }, { default: createPyodideModule }] = await modules;
  const pyodide = await loadPyodide({
    createPyodideModule,
    packages,
    indexURL: PYODIDE,
    packageBaseUrl: PYODIDE,
    lockFileContents: manifest,
    env: { MPLBACKEND: "module://mkcourse.exercises.plot_backend" },
  });
  pyodide.FS.mkdirTree(`${OUR_MODULES}/mkcourse/exercises`);
  for (const [name, source] of Object.entries(manifest.modules)) {
    pyodide.FS.writeFile(`${OUR_MODULES}/mkcourse/exercises/${name}`, source);
  }
  pyodide.pyimport("sys").path.append(OUR_MODULES);
  return { pyodide, run: pyodide.pyimport("mkcourse.exercises.worker").run };
}

let python;

const steps = {
  // Loads all that an attempt needs, with any of the course's packages that its code imports.
  async load({ packages, files, code, checks }) {
    python ??= start(packages);
    const [{ pyodide }] = await Promise.all([python, ...Object.values(files).map(get)]);
    const options = { messageCallback() {}, errorCallback: (text) => failed.reject(Error(text)) };
    await pyodide.loadPackage(packages, options);
    for (const text of [code, ...checks].filter((text) => text.includes("import"))) {
      // Code that cannot be parsed gets its error when it is run.
      await pyodide.loadPackagesFromImports(text, options).catch(() => undefined);
    }
  },

  async run({ files, folders, setup, code, checks }, reply) {
    const { pyodide, run } = await python;
    const read = async ([path, file]) => [path, await get(file)];
    const contents = Object.fromEntries(await Promise.all(Object.entries(files).map(read)));
    const job = pyodide.toPy([contents, folders, setup, code, checks]);
    try {
      // By the same port as the result, which in Firefox would otherwise overtake it.
      return JSON.parse(run(job, (printed) => reply.postMessage({ printed })));
    } finally {
      job.destroy();
    }
  },
};

globalThis.onmessage = async ({ data: { step, job }, ports: [reply] }) => {
  try {
    reply.postMessage({ result: await Promise.race([failed.promise, steps[step](job, reply)]) });
  } catch (error) {
    const problem = step === "run" ? "crashed" : "cannot_start";
    reply.postMessage({
      problem: error instanceof DownloadError ? "download_failed" : problem,
      detail: String(error),
    });
  }
};
