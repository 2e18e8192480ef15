// CodeMirror, highlighted with the classes that Pygments gives the page's code.
import * as cm from "../../vendor/codemirror/index.js";
import { createElement } from "../lib/page.js";

const { tags } = cm;
const highlighter = cm.tagHighlighter([
  { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
  { tag: tags.comment, class: "c1" },
  { tag: [tags.string, tags.escape], class: "s2" },
  { tag: tags.number, class: "mi" },
  { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
  { tag: tags.definition(tags.className), class: "nc" },
]);
const HELP_TEXT = "Ctrl/⌘+Enter runs. Tab indents. Esc leaves the editor.";
const programmaticChange = cm.Annotation.define();

function createKeyBinding(key, action) {
  const run = () => {
    action();
    return true;
  };
  return { key, run };
}

// Tab indents the selected lines, or else moves the caret to the next tab stop.
function insertTab(view) {
  const { empty, head } = view.state.selection.main;
  const line = view.state.doc.lineAt(head);
  const textBefore = line.text.slice(0, head - line.from);
  if (!empty || !textBefore.trim()) return cm.indentMore(view);
  view.dispatch(
    view.state.replaceSelection(" ".repeat(4 - (textBefore.length % 4))),
  );
  return true;
}

export class Editor {
  constructor(
    parent,
    code,
    { lineWrapping, onRun, onEscape, onEdit, onFocus },
  ) {
    const onUpdate = ({ docChanged, transactions }) => {
      if (
        docChanged &&
        !transactions.some((transaction) =>
          transaction.annotation(programmaticChange),
        )
      )
        onEdit();
    };
    this.view = new cm.EditorView({
      doc: code,
      parent,
      extensions: [
        cm.lineNumbers(),
        cm.history(),
        cm.highlightSpecialChars(),
        cm.pythonLanguage,
        cm.indentUnit.of("    "),
        cm.indentOnInput(),
        cm.bracketMatching(),
        cm.syntaxHighlighting(highlighter),
        lineWrapping ? cm.EditorView.lineWrapping : [],
        cm.keymap.of([
          createKeyBinding("Mod-Enter", onRun),
          createKeyBinding("Ctrl-Enter", onRun),
          createKeyBinding("Escape", onEscape),
          { key: "Tab", run: insertTab, shift: cm.indentLess },
          ...cm.defaultKeymap,
          ...cm.historyKeymap,
        ]),
        cm.EditorView.contentAttributes.of({
          "aria-label": "Python code",
          tabindex: "0",
        }),
        cm.EditorView.updateListener.of(onUpdate),
      ],
    });
    this.view.contentDOM.addEventListener("focus", onFocus);
    parent.replaceChildren(
      this.view.dom,
      createElement("p", { className: "editor-help" }, HELP_TEXT),
    );
  }

  get code() {
    return this.view.state.doc.toString();
  }

  // Replaces the code, as one step that Ctrl+Z undoes.
  setCode(code) {
    if (code === this.code) return;
    const { doc, selection } = this.view.state;
    const insert = this.view.state.toText(code);
    this.view.dispatch({
      changes: { from: 0, to: doc.length, insert },
      selection: { anchor: Math.min(selection.main.head, insert.length) },
      annotations: [programmaticChange.of(true), cm.isolateHistory.of("full")],
    });
  }

  // Moves the caret to the end, selecting a stub's `...` if there is one.
  selectEnd() {
    const code = this.code.trimEnd();
    const anchor = code.replace(/\.\.\.$/, "").length;
    this.view.dispatch({
      selection: { anchor, head: code.length },
      scrollIntoView: true,
    });
  }

  focus() {
    this.view.focus();
  }

  // `inputs` holds the strings and key events from input-buffer.js.
  replayInput(inputs) {
    for (const input of inputs) {
      if (typeof input !== "string")
        cm.runScopeHandlers(this.view, input, "editor");
      else
        this.view.dispatch(this.view.state.replaceSelection(input), {
          userEvent: "input.type",
        });
    }
  }
}
