// The parts of CodeMirror that editor.js uses. bundles.py bundles them.
export {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  isolateHistory,
} from "@codemirror/commands";
export { pythonLanguage } from "@codemirror/lang-python";
export {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
export { Annotation } from "@codemirror/state";
export {
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  runScopeHandlers,
} from "@codemirror/view";
export { tagHighlighter, tags } from "@lezer/highlight";
