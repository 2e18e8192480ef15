// Reads [tex, displayMode, macros] as JSON lines and answers {html} or {error}.
// katex.py sends KaTeX's own source as the first line.
let katex;
require("node:readline")
  .createInterface({ input: process.stdin })
  .on("line", (line) => {
    const message = JSON.parse(line);
    if (!katex) {
      const scope = {};
      require("node:vm").compileFunction(message).call(scope);
      katex = scope.katex;
      return;
    }
    const [tex, displayMode, macros] = message;
    try {
      const options = { displayMode, macros, strict: "ignore" };
      console.log(JSON.stringify({ html: katex.renderToString(tex, options) }));
    } catch (error) {
      console.log(JSON.stringify({ error: error.rawMessage ?? error.message }));
    }
  });
