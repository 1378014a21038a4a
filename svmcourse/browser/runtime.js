// Starts Python in a worker, and lets the page call it.

/**
 * @typedef {{folder: URL, names: string[]}} Files
 * @typedef {{call: (name: string, request: unknown[], onOutput?: (text: string) => void) => Promise<any>,
 *   stop: () => void}} Python
 */

/** @type {Map<string, Promise<unknown>>} */
const scripts = new Map();

/** Load a classic script, at most once. A page opened from disk cannot load modules. @param {URL} src */
export function loadScript(src) {
  if (!scripts.has(src.href)) {
    scripts.set(src.href, new Promise((onload, reject) => {
      const onerror = () => {
        scripts.delete(src.href);
        reject(new Error(`${src.pathname.split("/").at(-1)} could not be loaded`));
      };
      document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
    }));
  }
  return scripts.get(src.href);
}

/**
 * Find the runtime's files. From disk, offline.js holds them as data: addresses.
 * @param {Files} files @returns {Promise<Record<string, string>>}
 */
async function runtimeUrls({ folder, names }) {
  if (folder.protocol !== "file:") {
    return Object.fromEntries(names.map((name) => [name, new URL(name, folder).href]));
  }
  await loadScript(new URL("offline.js", folder));
  return Reflect.get(window, "svmRuntimeFiles");
}

/**
 * Start Python in a worker. Calls made before it is ready wait for it.
 *
 * A shared worker outlives the page where the browser allows, so the next page finds it ready. It
 * cannot be stopped, so it must never run the reader's own code.
 * @param {Files} files @param {{shared: boolean}} options @returns {Promise<Python>}
 */
export async function startPython(files, { shared }) {
  const urls = await runtimeUrls(files);
  /** @type {WorkerOptions & {extendedLifetime: boolean}} */
  const options = { type: "module", extendedLifetime: true };
  const worker = shared && files.folder.protocol !== "file:" && typeof SharedWorker !== "undefined"
    ? new SharedWorker(urls["worker.js"], options)
    : new Worker(urls["worker.js"], options);
  const port = worker instanceof Worker ? worker : worker.port;
  port.postMessage({ urls });

  /** @type {Map<number, (message: {reply?: string, error?: string, output?: string}) => void>} */
  const waiting = new Map();
  /** @type {string | undefined} */
  let endCause;
  let lastId = 0;
  /** @param {string} cause */
  function end(cause) {
    endCause = cause;
    for (const receive of waiting.values()) receive({ error: cause });
  }
  port.onmessage = (/** @type {MessageEvent} */ { data }) => waiting.get(data.id)?.(data);
  worker.onerror = (/** @type {ErrorEvent} */ event) => {
    event.preventDefault();
    end(event.message || "worker.js could not be started");
  };
  return {
    call: (name, request, onOutput) => new Promise((resolve, reject) => {
      if (endCause) throw new Error(endCause);
      const id = ++lastId;
      waiting.set(id, ({ reply, error, output }) => {
        if (output !== undefined) return onOutput?.(output);
        waiting.delete(id);
        if (reply) resolve(JSON.parse(reply));
        else reject(new Error(error));
      });
      port.postMessage({ id, name, request: JSON.stringify(request) });
    }),
    stop() {
      if (worker instanceof Worker) worker.terminate();
      end("stopped");
    },
  };
}
