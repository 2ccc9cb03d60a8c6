// The kernels: their names, and their figures from the report.

const LONGEST_WHOLE_NAME = 60;

const kernels = symbols.filter((symbol) => symbol.isKernel && symbol.isChosen);
const reports = new Map(report.kernels.map((entry) => [entry.name, entry]));

// A number's sign, `unsigned` and a pointer's stars are part of the word.
const wordsOf = (name) => name.match(/(?:unsigned |signed |long (?=long)|-)*[\w$.]+(?: const)?[*&]*|\S/g) ?? [];
const withoutNamespaces = (name) => name.replace(/\(anonymous namespace\)::|\b\w+::/g, "");

// Adds to each entry's `differences` the words at which it parts from the entries
// that were like it until then.
function findDifferences(entries, from = 0) {
  if (entries.length < 2) return;
  const longest = entries.reduce((most, { words }) => Math.max(most, words.length), 0);
  let at = from;
  while (at < longest && entries.every(({ words }) => words[at] === entries[0].words[at])) at++;
  if (at === longest) return;
  for (const { words, differences } of entries) {
    const place = words.findIndex((word, index) => index >= at && /\w/.test(word));
    if (place >= 0) differences.add(place);
  }
  for (const alike of Map.groupBy(entries, ({ words }) => words[at]).values()) findDifferences(alike, at + 1);
}

// For each name, a few words that tell it from the others.
function tellApart(names) {
  const entries = names.map((name) => ({ words: wordsOf(name), differences: new Set() }));
  findDifferences(entries);
  return entries.map(({ words, differences }) => [...differences].map((at) => words[at]));
}

// A template instance can have a name of thousands of characters. It is cut down
// to the function's own name, and what tells it from the other instances.
function buildLabels() {
  const labels = new Map();
  const relabel = (groups, nameOf, labelOf) => {
    for (const [key, group] of groups)
      tellApart(group.map(nameOf)).forEach((words, at) => labels.set(group[at], labelOf(group[at], key, words)));
  };
  const bareName = (kernel) => withoutNamespaces(kernel.withoutParameters);
  relabel(Map.groupBy(kernels, (kernel) => bareName(kernel).split("<")[0]), bareName, (kernel, base, words) =>
    kernel.demangled.length <= LONGEST_WHOLE_NAME ? kernel.demangled.replace(/^void /, "") || "(unnamed)"
      : bareName(kernel).includes("<") ? `${base}<…${words.length ? ` ${words.join(", ")} …` : ""}>` : base);
  // What still has one label differs in a namespace, a parameter or the symbol.
  const twins = [...Map.groupBy(kernels, (kernel) => labels.get(kernel))].filter(([, group]) => group.length > 1);
  relabel(twins, (kernel) => `${kernel.demangled} ${kernel.name}`, (kernel, label, words) => `${label} (${words.join(", ")})`);
  return labels;
}

const kernelLabels = buildLabels();
const labelOf = (symbol) => kernelLabels.get(symbol) ?? symbol.demangled;

function describeOccupancy({ occupancy }) {
  if (!occupancy) return "";
  const { warps, max_warps: most, block_threads: threads, limited_by: limit } = occupancy;
  return `${Math.round((100 * warps) / most)}% at ${threads} threads${warps < most ? `, limited by ${limit.replace("_", " ")}` : ""}`;
}

// Each is a heading and a function of a kernel's report. The first three need ptxas.
const KERNEL_FIGURES = [
  ["Registers", (entry) => entry.registers],
  ["Spilled bytes", (entry) => entry.spill_store_bytes],
  ["Occupancy", describeOccupancy],
  ["Local bytes", (entry) => format(entry.local_bytes) + (entry.local_bytes_are_minimum ? " or more" : "")],
  ["Shared bytes", (entry) => format(entry.shared_bytes) + (entry.dynamic_shared ? " and dynamic" : "")],
  ["Generic accesses", (entry) => entry.generic_accesses],
];
const PTXAS_FIGURES = 3;
const hasPtxasFigures = report.kernels.some((entry) => "registers" in entry);

// What ptxas made of the chosen kernel.
function kernelFigureElements() {
  const entry = reports.get(scope.kernel?.name);
  if (!entry || !hasPtxasFigures) return [];
  return KERNEL_FIGURES.slice(0, PTXAS_FIGURES).filter(([, figure]) => (figure(entry) ?? "") !== "")
    .map(([name, figure]) => element("span", "", `${name} `, element("b", "", figure(entry))));
}

class KernelScreen {
  constructor() {
    const figures = KERNEL_FIGURES.slice(hasPtxasFigures ? 0 : PTXAS_FIGURES);
    const matching = scope.filter && functionsMatching(scope.filter);
    const rows = kernels.filter((kernel) => reports.has(kernel.name) && (!matching || matching.has(kernel.id))).map((kernel) => {
      const link = Object.assign(element("a", "", labelOf(kernel)),
        { href: `#compare&${new URLSearchParams({ kernel: kernel.name })}`, title: kernel.demangled });
      const entry = reports.get(kernel.name);
      const copies = entry.kept_copies.map((copy) => element("div", "note missed", element("b", "", "copy kept"), copy.reason));
      return element("tr", kernel === scope.kernel ? "related" : "",
        element("td", "", link, ...copies), ...figures.map(([, figure]) => element("td", "", figure(entry) ?? "")));
    });
    const head = element("tr", "", ...["Kernel", ...figures.map(([name]) => name)].map((name) => element("th", "", name)));
    const body = element("tbody", "", head);
    for (const row of rows) body.append(row);
    const remark = hasPtxasFigures ? `These figures are for ${report.target}. Occupancy leaves out dynamic shared memory.`
      : "Registers, spills and occupancy are missing, because ptxas was not found or did not accept the PTX.";
    this.node = Object.assign(element("div", "scroller", element("table", "", body), element("div", "nothing", remark)), { tabIndex: -1 });
  }

  focus() {
    this.node.focus();
  }
}
