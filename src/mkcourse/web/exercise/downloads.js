// Fetches Python's large files, checks them against their hashes, and keeps them for other pages.

const root = new URL("../../../", import.meta.url);
const started = new Map();
const progress = { loaded: 0, total: 0 };

export class DownloadError extends Error {}

// Browsers offer hashing and the cache only over HTTPS and on localhost.
async function isIntact(bytes, { size, sha256 }) {
  if (!crypto.subtle) return bytes.byteLength === size;
  const hash = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(hash, (byte) => byte.toString(16).padStart(2, "0")).join("") === sha256;
}

async function fromNetwork(url, file, onProgress) {
  progress.total += file.size;
  // Not from the HTTP cache, where a damaged copy would outlast every retry.
  const response = await fetch(url, { cache: "no-cache" });
  const counter = new TransformStream({
    transform(chunk, stream) {
      progress.loaded += chunk.length;
      onProgress(progress);
      stream.enqueue(chunk);
    },
  });
  const bytes = await new Response(response.body.pipeThrough(counter)).arrayBuffer();
  if (!(await isIntact(bytes, file))) throw new Error(`${response.status}, or the wrong content`);
  return bytes;
}

// Unlike the HTTP cache, this outlasts a new deployment of the same files. It may be refused.
async function fromCacheOrNetwork(file, onProgress) {
  const url = new URL(`${file.url}?${file.sha256.slice(0, 16)}`, root);
  const cache = await globalThis.caches?.open(`mkcourse ${root}`).catch(() => undefined);
  const kept = await cache
    ?.match(url)
    .then((response) => response?.arrayBuffer())
    .catch(() => undefined);
  if (kept && (await isIntact(kept, file))) return kept;
  const bytes = await fromNetwork(url, file, onProgress);
  cache
    ?.delete(url, { ignoreSearch: true })
    .then(() => cache.put(url, new Response(bytes)))
    .catch(() => undefined);
  return bytes;
}

// The bytes of a file, given its `url` from the site's root, its `size` and its `sha256`.
export function download(file, onProgress) {
  if (!started.has(file.url)) {
    const bytes = fromCacheOrNetwork(file, onProgress).catch((cause) => {
      throw new DownloadError(`${file.url}: ${cause.message}`);
    });
    started.set(file.url, bytes);
  }
  return started.get(file.url);
}
