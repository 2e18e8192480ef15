// Runs jobs in one shared worker. A job is {code, edited, exercise} or
// {steps, typed}, or a promise of one.
import { initNavigation } from "./navigation.js";
import { describeDownloadError } from "./page.js";

const OUTPUT_LIMIT = 20_000;
const TIMEOUT_SECONDS = 10;
const TRUNCATED = `output is truncated at ${OUTPUT_LIMIT.toLocaleString("en")} characters`;
let files;
let worker = null;
let activeRun = null;

function finishRun(result) {
  const run = activeRun;
  activeRun = null;
  clearTimeout(run?.timer);
  run?.resolve(result);
}

function terminateWorker(result) {
  worker?.terminate();
  worker = null;
  finishRun({ ok: false, ...result });
}

const describeInput = () =>
  activeRun?.input ? `\nIt was working on:\n  ${activeRun.input}` : "";

function stopRun() {
  if (activeRun?.isSent)
    terminateWorker({ message: `Stopped.${describeInput()}` });
  else finishRun({ ok: false, message: "Stopped." });
}

function onTimeout() {
  const message = `Too slow: stopped after ${TIMEOUT_SECONDS} seconds.${describeInput()}`;
  terminateWorker({ message, judged: true });
}

// Only a graded run has a timer, and its crash is a verdict.
function onCrash(result) {
  terminateWorker({
    ...result,
    message: result.message + describeInput(),
    judged: Boolean(activeRun?.timer),
  });
}

function onWorkerError() {
  if (activeRun?.timer) onCrash({ message: "Python crashed." });
  else messageHandlers.downloadError();
}

const messageHandlers = {
  progress: (text) => activeRun?.onProgress?.(text),
  output: (text) => activeRun?.onOutput?.(text),
  // `input` is empty while the reader's top-level code runs.
  caseStart(input) {
    activeRun.input = input;
    activeRun.timer ??= setTimeout(onTimeout, 1000 * TIMEOUT_SECONDS);
  },
  overflow() {
    // Grading continues, since it has a timeout.
    if (activeRun.timer) activeRun.onOutput?.(`\n[The ${TRUNCATED}.]\n`);
    else terminateWorker({ message: `Stopped: ${TRUNCATED}.` });
  },
  downloadError: (error) =>
    terminateWorker({ message: describeDownloadError(error) }),
  done: (result) => (result.spent ? onCrash(result) : finishRun(result)),
};

function sendRequest(request) {
  if (!worker) {
    const url = new URL("python-worker.js", import.meta.url);
    const sender = (worker = new Worker(url, { type: "module" }));
    sender.onerror = () => sender === worker && onWorkerError();
    sender.onmessage = ({ data: [type, value] }) =>
      sender === worker && messageHandlers[type](value);
    initNavigation();
  }
  worker.postMessage({ files, outputLimit: OUTPUT_LIMIT, ...request });
}

export async function preloadPython(pendingJob) {
  const savesData =
    navigator.connection?.saveData ||
    matchMedia("(prefers-reduced-data: reduce)").matches;
  try {
    const job = await pendingJob;
    if (!savesData && !activeRun) sendRequest({ job, preloadOnly: true });
  } catch {
    // runJob retries, and reports the error.
  }
}

// Resolves to {ok, message, ...}. `options` is {signal, onOutput, onProgress}.
export function runJob(pendingJob, options) {
  if (activeRun) stopRun();
  return new Promise((resolve) => {
    const run = (activeRun = { ...options, resolve });
    const ifActive = (action) => (value) => activeRun === run && action(value);
    run.signal?.addEventListener("abort", ifActive(stopRun));
    Promise.resolve(pendingJob).then(
      ifActive((job) => {
        run.isSent = true;
        sendRequest({ job });
      }),
      ifActive((error) =>
        finishRun({ ok: false, message: describeDownloadError(error) }),
      ),
    );
  });
}

export function initPython() {
  files = JSON.parse(document.querySelector("meta[name=python]").content);
  addEventListener("pageswapped", stopRun);
}
