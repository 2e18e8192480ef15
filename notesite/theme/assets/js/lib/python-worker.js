// Worker entry point: loads Pyodide, and calls notesite/runtime/jobs.py.

const resolveUrl = (path) => new URL(`../../../${path}`, import.meta.url).href;
const sendMessage = (type, value) => postMessage([type, value]);
let receivedBytes = 0;

// Never resolves: the page terminates this worker on receiving the message.
function abortWorker(type, value) {
  sendMessage(type, value);
  return new Promise(() => {});
}

const reportStartupError = (error) =>
  abortWorker("done", {
    ok: false,
    spent: true,
    message: `Python could not start in this browser: ${error.message}`,
  });

// Pyodide reports no progress, and hangs if its download fails.
const nativeFetch = fetch;
self.fetch = async (...request) => {
  try {
    const response = await nativeFetch(...request);
    if (!response.ok)
      return abortWorker("downloadError", { status: response.status });
    const reader = response.clone().body.getReader();
    for (let chunk; !(chunk = await reader.read()).done;) {
      receivedBytes += chunk.value.length;
      sendMessage(
        "progress",
        `Loading Python: ${(receivedBytes / 1e6).toFixed(1)} MB`,
      );
    }
    return response;
  } catch {
    return abortWorker("downloadError");
  }
};
const fetchBytes = async (path) =>
  (await fetch(resolveUrl(path))).arrayBuffer();

// Pyodide also hangs if this rejects, as the native function does when a host
// serves .wasm with the wrong MIME type.
WebAssembly.instantiateStreaming = async (response, imports) =>
  WebAssembly.instantiate(await (await response).arrayBuffer(), imports).catch(
    reportStartupError,
  );

function unpackArchive(pyodide, archive) {
  const extractDir = pyodide.pyimport("site").getsitepackages().get(0);
  pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.pyimport("importlib").invalidate_caches();
}

async function startInterpreter(files) {
  const indexURL = resolveUrl(files.pyodide);
  const runtime = fetchBytes(files.runtime);
  await fetchBytes(`${files.pyodide}pyodide.mjs`); // import() hides why it fails
  const { loadPyodide } = await import(`${indexURL}pyodide.mjs`);
  const pyodide = await loadPyodide({ indexURL });
  // Checking for an interrupt makes Python leave WebAssembly periodically.
  // Without that, WebKit cannot terminate the worker during a loop.
  pyodide.setInterruptBuffer(new Int32Array(1));
  unpackArchive(pyodide, await runtime);
  return { pyodide, jobs: pyodide.pyimport("notesite.runtime.jobs") };
}

let interpreter;
const installations = {};

async function installLibrary(path) {
  const archive = await fetchBytes(path);
  unpackArchive((await interpreter).pyodide, archive);
}

// Downloads Python, and concurrently each library that the job imports.
async function loadDependencies(files, job) {
  interpreter ??= startInterpreter(files).catch(reportStartupError);
  const code = [job.code, job.exercise?.program, job.steps?.program].join("\n");
  const imports =
    code
      .match(/^[^#\n]*\b(import|from)\b.*/gm)
      ?.join(" ")
      .split(/\W+/) ?? [];
  await Promise.all(
    Object.entries(files.libraries)
      .filter(([name]) => imports.includes(name))
      .map(
        ([name, path]) =>
          (installations[name] ??=
            installLibrary(path).catch(reportStartupError)),
      ),
  );
  return { ...(await interpreter), code };
}

function createOutputWriter(remainingLength) {
  return (text) => {
    if (remainingLength < 0 || !text) return;
    sendMessage("output", text.slice(0, remainingLength));
    remainingLength -= text.length;
    if (remainingLength < 0) sendMessage("overflow");
  };
}

self.onmessage = async ({ data: { files, job, outputLimit, preloadOnly } }) => {
  if (!interpreter) sendMessage("progress", "Loading Python");
  const { jobs, code } = await loadDependencies(files, job);
  if (preloadOnly) return jobs.preload_imports(code);
  sendMessage("progress", "");
  const onCaseStart = (input) => sendMessage("caseStart", input);
  try {
    // On a slow device, importing NumPy could use up the grading timeout.
    if (job.exercise) jobs.preload_imports(code);
    sendMessage(
      "done",
      JSON.parse(
        jobs.run_job(
          JSON.stringify(job),
          createOutputWriter(outputLimit),
          onCaseStart,
        ),
      ),
    );
  } catch (error) {
    const message = /stack|recursion/i.test(error?.message)
      ? "The recursion went too deep for the browser. Check the base case, " +
        "or use a loop."
      : "Python crashed, perhaps out of memory. The next run restarts it.";
    sendMessage("done", { ok: false, spent: true, message });
  }
};
