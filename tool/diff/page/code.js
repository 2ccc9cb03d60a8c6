// Turns rows of IR or PTX into elements.

const LONGEST_COLOURED_LINE = 4000;

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const byId = (id) => document.getElementById(id);
const format = (number) => number.toLocaleString("en-US");
const plural = (count, noun) => `${format(count)} ${noun}${count === 1 ? "" : "s"}`;

function lexer(rules) {
  const source = Object.entries(rules).map(([name, rule]) => `(?<${name}>${rule.source})`);
  return new RegExp(`${source.join("|")}|[%$]?[\\w.$-]+`, "g");
}

const IR = lexer({
  comment: /;.*/,
  label: /^(?:[\w.$-]+|"[^"]*"):/,
  symbol: /[@$](?:"[^"]*"|[\w.$-]+)/,
  value: /%"[^"]*"/,
  metadata: /[!#][\w.$-]+/,
  literal: /[c!]?"[^"]*"|-?\d[\w.+-]*|(?:true|false|null|undef|poison|zeroinitializer)\b/,
  type: /(?:i\d+|ptr|void|half|bfloat|float|double|fp128|label|metadata|token|addrspace)\b/,
  keyword: /(?<=^ {0,2}|= |tail )[a-z_]+\b/,
});
const PTX = lexer({
  comment: /\/\/.*/,
  label: /^[\w$]+:/,
  literal: /"[^"]*"|-?\d[\w.]*/,
  keyword: /(?<=^\s+(?:@!?%\w+\s+)?)[a-z]\w*/,
  type: /\.[\w:]+/,
  value: /%[\w.]+/,
  symbol: /[A-Za-z_$][\w$]*/,
});
// The source may be in any language, so only what most have in common is coloured.
const SOURCE = lexer({
  comment: /\/\/.*|^\s*# .*/,
  literal: /"[^"]*"|\d[\w.]*/,
  keyword: /(?:if|else|for|while|do|switch|return|fn|def|let|const|struct|__\w+__)\b/,
});

// Returns [end, class] for each stretch of the text.
function colourStretches(text, language) {
  const stretches = [];
  for (const match of text.slice(0, LONGEST_COLOURED_LINE).matchAll(language)) {
    const kind = Object.keys(match.groups).find((name) => match.groups[name] !== undefined);
    if (kind) stretches.push([match.index, ""], [match.index + match[0].length, `t-${kind}`]);
  }
  return [...stretches, [text.length, ""]];
}

// `edge` counts the marks' ends and beginnings passed, so it is odd inside one.
function highlight({ text, marks = [] }, language) {
  // The padding after a block's label would wrap in a narrow column.
  if (language === IR) text = text.replace(/: +(?=; preds = [^"]*$)/, ": ");
  const nodes = [];
  let [at, edge] = [0, 0];
  for (const [end, className] of colourStretches(text, language)) {
    while (at < end) {
      const stop = Math.min(end, marks[edge] ?? end);
      const piece = className ? element("span", className, text.slice(at, stop)) : text.slice(at, stop);
      if (edge % 2) nodes.at(-1).append(piece);
      else nodes.push(piece);
      at = stop;
      if (at === marks[edge] && ++edge % 2) nodes.push(element("mark"));
    }
  }
  return nodes;
}

function sideCells(side, change, language) {
  const tint = side ? change : "absent";
  return [
    element("span", `line ${tint}`, side?.line ?? ""),
    element("span", `text ${tint}`, ...(side ? highlight(side, language) : [])),
  ];
}

function noteElement([, kind, text], besideNew) {
  const message = texts[text].replace(/^attributes: /, "");
  return element("div", besideNew ? "aside beside-new" : "aside", element("div", `note ${kind}`, element("b", "", kind), message));
}

function countsElement(sections, otherRemarks = 0) {
  const sum = (field) => sections.reduce((total, section) => total + section[field], 0);
  const counts = [
    ["said", "◆", sum("remarks") + otherRemarks, "remarks"],
    ["plus", "+", sum("added"), "lines added"],
    ["minus", "−", sum("removed"), "lines removed"],
  ].filter(([, , count]) => count);
  return element("span", "counts", ...counts.map(([className, sign, count, title]) =>
    Object.assign(element("span", className, sign + format(count)), { title })));
}

// A message that goes away by itself.
function say(text) {
  const node = element("div", "", text);
  node.onanimationend = () => node.remove();
  byId("status").replaceChildren(node);
}
