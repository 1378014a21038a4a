// Runs the real svmlib under Pyodide, off the page's thread, as a plain or a shared worker.
// A page's first message maps the runtime's file names to their addresses. Each later one is
// {id, name, request}: a call of `handle_request` in worker_api.py. The worker responds with any number
// of {id, output}, and then {id, reply} or {id, error}. The name "add" fetches an optional package.

/** @typedef {(name: string, request: string, write: (text: string) => void) => string | Promise<string>} RequestHandler */

/** @param {string} url @param {string} name */
async function fetchAndDecompress(url, name) {
  const response = await fetch(url).catch(() => undefined);
  if (!response?.ok || !response.body) {
    throw new Error(`${name} could not be fetched${response ? ` (status ${response.status})` : ""}`);
  }
  return new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

/** @param {Record<string, string>} urls @returns {Promise<RequestHandler>} */
async function start(urls) {
  if (typeof WebAssembly === "undefined") throw new Error("this browser has WebAssembly turned off");
  /** @param {string} name */
  const file = (name) => fetchAndDecompress(urls[name], name);
  // Served from a blob, a file has the right MIME type whatever the host says of it.
  /** @param {ArrayBuffer} bytes @param {string} type */
  const blobUrl = (bytes, type) => URL.createObjectURL(new Blob([bytes], { type }));

  const [{ loadPyodide }, { default: createPyodideModule }, wasm, stdlib, lock] = await Promise.all([
    import(urls["pyodide.js"]),
    import(urls["pyodide.asm.js"]),
    file("python.bin"),
    file("stdlib.bin"),
    fetch(urls["packages.json"]).then((response) => response.json()),
  ]);
  const [pyodide, , numpy, svmlib] = await Promise.all([
    loadPyodide({
      createPyodideModule,
      indexURL: `${blobUrl(wasm, "application/wasm")}#`, // Pyodide appends a file name, which the # makes harmless.
      stdLibURL: blobUrl(stdlib, "application/zip"),
      lockFileContents: lock,
    }),
    WebAssembly.compile(wasm), // If compiling fails, Pyodide only logs the error and waits for ever.
    file("numpy.bin"), // These two are fetched last, since Python can start while they download.
    file("svmlib.bin"),
  ]);
  const collector = pyodide.pyimport("gc");
  collector.disable(); // Importing creates many objects and almost no garbage.
  pyodide.unpackArchive(numpy, "zip"); // NumPy's compiled modules cannot be imported from a zip.
  pyodide.FS.writeFile("/svmlib.zip", new Uint8Array(svmlib));
  pyodide.pyimport("sys").path.append("/svmlib.zip");
  const { handle_request: handleRequest } = pyodide.pyimport("worker_api");
  collector.freeze();
  collector.enable();

  const added = new Set();
  /** @param {string} name */
  async function add(name) {
    if (!added.has(name)) pyodide.unpackArchive(await file(name), "zip");
    added.add(name);
    pyodide.pyimport("importlib").invalidate_caches();
    return "null";
  }
  return (name, request, write) => (name === "add" ? add(JSON.parse(request)[0]) : handleRequest(name, request, write));
}

/** @type {Promise<RequestHandler> | undefined} */
let started;

/** @param {{onmessage: any, postMessage: (message: any) => void}} port */
function serve(port) {
  /** @type {Promise<RequestHandler>} */
  let python;
  port.onmessage = async (/** @type {MessageEvent} */ { data: { urls, id, name, request } }) => {
    if (urls) {
      python = started ??= start(urls);
      python.catch(() => (started = undefined)); // Each call reports the failure, and the next page tries again.
      return;
    }
    try {
      port.postMessage({ id, reply: await (await python)(name, request, (output) => port.postMessage({ id, output })) });
    } catch (error) {
      const lines = String(error instanceof Error ? error.message : error).trim().split("\n");
      port.postMessage({ id, error: lines.at(-1) }); // The last line of a traceback gives the cause.
    }
  };
}

if ("onconnect" in self) self.onconnect = (/** @type {MessageEvent} */ { ports }) => serve(ports[0]);
else serve(self);
