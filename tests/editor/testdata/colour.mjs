// Prints each token of a file that the extension's grammar colours, as text=scope.
import { readFileSync } from "node:fs";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";

await oniguruma.loadWASM(readFileSync("node_modules/vscode-oniguruma/release/onig.wasm"));
const { path, scopeName } = JSON.parse(readFileSync("package.json", "utf8")).contributes.grammars[0];
const grammar = await new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(path, "utf8"), path),
}).loadGrammar(scopeName);

let state = textmate.INITIAL;
for (const line of readFileSync(process.argv[2], "utf8").split("\n")) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
  state = ruleStack;
  const coloured = tokens.filter((token) => token.scopes.length > 1);
  console.log(coloured.map((token) => `${line.slice(token.startIndex, token.endIndex)}=${token.scopes.at(-1).replace(/\.rho$/, "")}`).join(" "));
}
