// Reads what Page.cpp wrote. A `text` below is an index into `texts`, a `symbol`
// one into `symbols`, and a `position` is a length of `history`.
//
//   data     {title: text, failed, errors, final?, symbols, history, steps, texts}
//   error    [pass: text, message: text]
//   symbols  [names, isFunction, isKernel, isChosen]; a name is a list of spellings
//   history  [symbol, the symbols that it uses, ...its figures]
//   step     {number, pass: text, scope: text, listing, began: position, ended: position, notes, sections}
//   section  {title: text, isFunction, about: symbols, old, new, rows, marks, notes}
//   rows     for each row its kind, then the text of each side that it has
//   marks    for each edited row, the old and the new line's [begin, end, ...]
//   note     [row, kind, text]
//   final    {ptx: text, report: text, ptxFunctions, functions, places, origins, files}
//            ptxFunctions  [symbol, first line, last line]
//            functions     [symbol, first line, ...the text of each line], of the final IR
//            places        IR line, file, source line, and so on
//            origins       PTX line, IR line, and so on
//            files         {name: text, text or excuse: text}
//
// Texts come from the user's input, and only ever become text nodes.
"use strict";

const [SAME, REMOVED, ADDED, EDITED] = [0, 1, 2, 3];
const METRICS = ["Local bytes", "Generic accesses", "Instructions"];
const SHORTEST_DEFINITION = 3;

const data = JSON.parse(document.getElementById("data").textContent);
const texts = data.texts;
const report = data.final ? JSON.parse(texts[data.final.report]) : { kernels: [] };
const ptxLines = data.final ? texts[data.final.ptx].trimEnd().split("\n") : [];

// `name` is the last one that it had. The first one is the source's.
const symbols = data.symbols.map(([names, isFunction, isKernel, isChosen], id) => ({
  id, isFunction, isKernel, isChosen,
  name: texts[names.at(-1)[0]],
  names: names.map(([name]) => texts[name]),
  demangled: texts[names[0][1]],
  withoutParameters: texts[names[0][2] ?? names[0][1]],
  spellings: names.flat().map((index) => texts[index]),
}));

function* decodeRows(section) {
  const notesByRow = Map.groupBy(section.notes, (note) => note[0]);
  let [oldLine, newLine, mark] = [section.old, section.new, 0];
  for (let at = 0, index = 0; at < section.rows.length; index++) {
    const kind = section.rows[at++];
    const row = { kind, notes: notesByRow.get(index) ?? [] };
    if (kind !== ADDED) row.old = { line: oldLine++, text: texts[section.rows[at++]] };
    if (kind !== REMOVED) row.new = { line: newLine++, text: texts[section.rows[at++]] };
    if (kind === EDITED) [row.old.marks, row.new.marks] = [section.marks[mark++], section.marks[mark++]];
    yield row;
  }
}

function readSection(section) {
  const counts = { size: 0, added: 0, removed: 0 };
  for (let at = 0; at < section.rows.length; counts.size++) {
    const kind = section.rows[at];
    counts.added += kind === ADDED || kind === EDITED;
    counts.removed += kind === REMOVED || kind === EDITED;
    at += kind === SAME || kind === EDITED ? 3 : 2;
  }
  return {
    ...counts, title: texts[section.title], isFunction: section.isFunction, about: section.about,
    remarks: section.notes.filter((note) => note[1] !== "attributes").length,
    decode: () => [...decodeRows(section)],
  };
}

// A section for each function of the PTX, and for what lies between them.
function ptxSections() {
  const sections = [];
  const add = (first, last, symbol) => {
    const lines = ptxLines.slice(first - 1, last);
    if (lines.some((text) => /^\s*[^\s/]/.test(text)))
      sections.push({
        size: lines.length, added: 0, removed: 0, remarks: 0,
        title: symbol ? `@${symbol.name}` : "module", isFunction: !!symbol, about: symbol ? [symbol.id] : [],
        decode: () => lines.map((text, index) => ({ kind: SAME, notes: [], new: { line: first + index, text } })),
      });
  };
  let next = 1;
  for (const [id, first, last] of data.final.ptxFunctions) {
    add(next, first - 1);
    if (symbols[id].isChosen) add(first, last, symbols[id]);
    next = last + 1;
  }
  add(next, ptxLines.length);
  return sections;
}

// A view is whatever the sidebar lists: a step, or a look at the result.
const steps = data.steps.map((step) => ({
  ...step,
  id: `step-${step.number}`,
  name: texts[step.pass],
  scope: texts[step.scope],
  sections: step.sections.map(readSection),
}));
const resultView = (id, name, sections = []) =>
  ({ id, name, sections, number: "", scope: "", listing: true, notes: [], began: data.history.length, ended: data.history.length });
const views = !data.final ? steps : [
  ...steps,
  resultView("ptx", "PTX", ptxSections()),
  resultView("compare", "Source, IR and PTX"),
  resultView("kernels", "Kernels"),
];
