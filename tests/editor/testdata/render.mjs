// Renders a Markdown file, and prints what a reader would see: its blocks as plain text, its anchors, links and other markup.
import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";

const page = { lines: [], anchors: [], links: [], markup: [] };
const plain = (token) => {
  if (token.type === "link_open") page.links.push(token.attrGet("href"));
  if (token.type === "text" || token.type === "code_inline") return token.content;
  if (token.content === "<br>") return "↵";
  const anchor = token.type === "html_inline" && /^<a id="([^"]+)">$/.exec(token.content);
  if (anchor) page.anchors.push(anchor[1]);
  else if (token.content !== "</a>" && !token.type.startsWith("link_")) page.markup.push(token.type);
  return "";
};

let row = null;
let prefix = "";
for (const token of new MarkdownIt({ html: true }).parse(readFileSync(process.argv[2], "utf8"), {})) {
  if (token.type === "tr_open") {
    row = [];
  } else if (token.type === "tr_close") {
    page.lines.push(row.join(" ¦ "));
    row = null;
  } else if (token.type === "inline") {
    (row ?? page.lines).push(prefix + token.children.map(plain).join(""));
  } else if (token.type.startsWith("heading_")) {
    prefix = token.nesting > 0 ? token.markup + " " : "";
  } else if (!/^(paragraph|t[a-z]+)_/.test(token.type)) {
    page.markup.push(token.type);
  }
}
console.log(JSON.stringify(page));
