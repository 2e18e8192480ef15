// Checks an answer to a problem that was solved at build time.
import { checkAnswer } from "../lib/answers.js";
import {
  createElement,
  dispatchGraded,
  memoizeByElement,
  tryFetchWidgetData,
} from "../lib/page.js";
import { tabStorage } from "../lib/storage.js";

export function createAnswerControl(problem, name = "answer") {
  const control = createElement("div", {
    innerHTML: problem.control,
  }).firstChild;
  for (const input of control.querySelectorAll("input")) input.name = name;
  return control;
}

// Problem 0 is in the page; the rest are sampled without replacement.
const getState = memoizeByElement(() => ({ index: 0, queue: [] }));

// In tab storage, so that a reload does not forget that the steps were read.
const getStepsKey = (root) =>
  `steps-seen:${location.pathname}#${root.id}:${getState(root).index}`;

function clearVerdict(root) {
  const verdict = root.querySelector(".verdict");
  verdict.textContent = "";
  verdict.removeAttribute("data-right");
  return verdict;
}

async function loadDrill(control) {
  const root = control.closest("[data-drill]");
  const find = (selector) => root.querySelector(selector);
  const problems = await tryFetchWidgetData(root, clearVerdict(root));
  return { root, find, problems, state: getState(root) };
}

async function submitAnswer(form) {
  const { root, find, problems, state } = await loadDrill(form);
  if (!problems) return;
  const problem = problems[state.index];
  const result = checkAnswer(new FormData(form).get("answer") ?? "", problem);
  const verdict = find(".verdict");
  if (!result) {
    const error = problem.kind === "choice" ? "" : "That could not be read. ";
    verdict.textContent = error + problem.hint;
    return;
  }
  const { correct, explanation = "Try again, or open the worked steps." } =
    result;
  const sawSolution =
    Boolean(tabStorage.get(getStepsKey(root))) || find("details").open;
  verdict.innerHTML = correct ? "Correct." : `Not quite. ${explanation}`;
  if (correct && sawSolution && !state.isSolved)
    verdict.append(" You saw the worked steps, so solve one with new numbers.");
  verdict.toggleAttribute("data-right", correct);
  state.isSolved ||= correct && !sawSolution;
  dispatchGraded(root, { correct, sawSolution, problemId: problem.id });
  find("details").open ||= correct;
}

async function showNextProblem(button) {
  const { find, problems, state } = await loadDrill(button);
  if (!problems) return;
  if (!state.queue.length) {
    state.queue = [...problems.keys()].filter((index) => index !== state.index);
  }
  const position = Math.floor(Math.random() * state.queue.length);
  [state.index] = state.queue.splice(position, 1);
  const problem = problems[state.index];
  find("[data-prompt]").innerHTML = problem.prompt;
  find("[data-working]").innerHTML = problem.working;
  find(".answer").replaceWith(createAnswerControl(problem));
  find("details").open = false;
  find(".answer input").focus();
}

export const drillActions = { answer: submitAnswer, another: showNextProblem };

function onToggle({ target }) {
  const root = target.closest("[data-drill]");
  if (root && target.open) tabStorage.set(getStepsKey(root), "yes");
}

export function initDrills() {
  document.addEventListener("toggle", onToggle, { capture: true });
  document.addEventListener("input", ({ target }) => {
    const root = target.closest("[data-drill]");
    if (root) clearVerdict(root);
  });
}
