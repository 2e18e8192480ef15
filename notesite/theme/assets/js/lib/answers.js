// Parses a typed answer, and compares it with the expected value.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
const GROUPED = /^[+-]?[1-9]\d{0,2}([,. '_]\d{3})+$/;
const GROUPED_DECIMAL = /^[+-]?[1-9]\d{0,2}(,\d{3})+\.\d*$/;

// A comma separates thousands in a count, and is otherwise the decimal mark.
function parseDecimal(text, isCount) {
  let normalized = text.replace(",", ".");
  if (isCount && GROUPED.test(text)) normalized = text.replace(/[,. '_]/g, "");
  else if (GROUPED_DECIMAL.test(text)) normalized = text.replaceAll(",", "");
  return DECIMAL.test(normalized) ? Number(normalized) : NaN;
}

function parseNumber(answer, isCount) {
  const text = answer
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/\s*[×x*]\s*10\^?/, "e")
    .trim();
  const parts = text.replace(/%$/, "").split(/[/⁄]/);
  const [numerator, denominator = 1] = parts.map((part) =>
    parseDecimal(part.trim(), isCount),
  );
  const value = numerator / denominator / (text.endsWith("%") ? 100 : 1);
  return parts.length <= 2 && Number.isFinite(value) ? value : NaN;
}

// Ignores quotes and the type of separator. Token boundaries and inner
// brackets matter: `t hat` is not `th at`.
function normalizeTokens(answer) {
  const text = answer.normalize("NFKC").toLowerCase().trim();
  const tokens = text
    .replace(/^[([]([^()[\]]*)[)\]]$/, "$1")
    .split(/[\s,+·]+|([()[\]])/)
    .map((token) => token?.replace(/^['"“‘`]+|['"”’`]+$/g, ""))
    .filter(Boolean);
  return tokens.join(" ") || text;
}

function createMatcher(answer, { kind, tolerance = 0 }) {
  if (!answer.trim()) return null;
  if (kind === "choice") return (expected) => expected === answer;
  if (kind === "text")
    return (expected) => normalizeTokens(expected) === normalizeTokens(answer);
  const number = parseNumber(answer, kind === "count");
  if (Number.isNaN(number)) return null;
  return (expected) =>
    Math.abs(number - expected) <= tolerance * Math.abs(expected) + 1e-12;
}

// Null if `answer` cannot be parsed. `explanation` is a known mistake's HTML.
export function checkAnswer(answer, problem) {
  const matches = createMatcher(answer, problem);
  if (!matches) return null;
  if (matches(problem.value)) return { correct: true };
  const mistake = problem.mistakes.find(([value]) => matches(value));
  return { correct: false, explanation: mistake?.[1] };
}
