// Source, final IR and PTX side by side. All links go through the IR: a line of
// any pane has the IR lines that it stands for, and lines that share one are
// relatives.

// For each IR line its places in the source, and for each PTX line its IR line.
function readLinks() {
  const [places, origins] = [new Map(), new Map()];
  const { places: triples, origins: pairs } = data.final;
  for (let at = 0; at < triples.length; at += 3) {
    if (!places.has(triples[at])) places.set(triples[at], []);
    places.get(triples[at]).push({ file: triples[at + 1], line: triples[at + 2] });
  }
  for (let at = 0; at < pairs.length; at += 2) origins.set(pairs[at], pairs[at + 1]);
  return { places, origins };
}

// The items of one function or file. `irOf` gives a line's IR lines.
function paneItems(title, symbol, first, lines, irOf) {
  const header = { title, symbol, name: symbol?.name ?? title, ir: [] };
  header.header = header;
  return [header, ...lines.map((text, index) => ({ header, text, line: first + index, ir: irOf(first + index) }))];
}

function sourceItems(irItems, places) {
  const users = new Map();
  for (const { line: irLine } of irItems)
    for (const { file, line } of places.get(irLine) ?? []) {
      if (!users.has(file)) users.set(file, []);
      (users.get(file)[line] ??= []).push(irLine);
    }
  const hasText = (index) => "text" in data.final.files[index];
  return [...users].sort(([a], [b]) => hasText(b) - hasText(a)).flatMap(([index, irOf]) => {
    const file = data.final.files[index];
    const lines = texts[file.text]?.replace(/^\uFEFF|\r?\n$/g, "").split(/\r?\n/) ?? [];
    const items = paneItems(texts[file.name], null, 1, lines, (line) => irOf[line] ?? []);
    if (hasText(index)) return items;
    // Its line numbers are no secret, since the IR has them.
    const [header] = items;
    const numbers = irOf.flatMap((ir, line) => [{ header, text: "⋯", line, ir }]);
    return [header, { header, message: `The text is not shown. ${texts[file.excuse]}`, ir: [] }, ...numbers];
  });
}

class CompareScreen {
  // What was clicked, and the IR lines whose relatives are marked.
  chosen = null;
  marked = new Set();

  constructor(view) {
    const { places, origins } = readLinks();
    const isShown = ([id]) => symbols[id].isChosen && isInScope(id, view.ended);
    const ir = data.final.functions.filter(isShown).flatMap(([id, first, ...lines]) =>
      paneItems(`@${symbols[id].name}`, symbols[id], first, lines.map((text) => texts[text]), (line) => [line]));
    const ptx = data.final.ptxFunctions.filter(isShown).flatMap(([id, first, last]) =>
      paneItems(`@${symbols[id].name}`, symbols[id], first, ptxLines.slice(first - 1, last),
        (line) => (origins.has(line) ? [origins.get(line)] : [])));
    const source = sourceItems(ir, places);
    // Only these lines have relatives.
    const linked = new Set([...origins.values(), ...places.keys()]);
    for (const item of ir) if (!linked.has(item.line)) item.ir = [];

    this.panes = [
      ...(source.length ? [this.buildPane("source", "Source", SOURCE, source)] : []),
      this.buildPane("ir", source.length || !ir.length ? "Final IR" : "Final IR, which has no source lines", IR, ir),
      this.buildPane("ptx", "PTX", PTX, ptx),
    ];
    this.active = this.panes[0];
    this.node = element("div", "panes", ...this.panes.map((pane) => pane.node));
  }

  buildPane(id, name, language, items) {
    const pane = { id, items, count: element("span", "") };
    pane.list = new Scroller({
      render: (item) => {
        if (item.header === item) return headerElement(item.title, item.symbol);
        if (item.message) return element("div", "nothing", item.message);
        const node = element("div", `row single${item.ir.length ? " linked" : ""}`, ...sideCells(item, "", language));
        node.onmouseover = () => this.mark(item.ir.length ? item : this.chosen);
        node.onclick = () => getSelection().isCollapsed && this.choose(pane, item);
        return node;
      },
      decorate: (node, item) => {
        node.classList.toggle("related", this.isMarked(item));
        node.classList.toggle("at", item === this.chosen);
      },
      pin: (item) => item.header,
    });
    pane.list.box.onmouseleave = () => this.mark(this.chosen);
    pane.node = element("section", `pane ${id}`, element("h3", "", name, pane.count), pane.list.box);
    return pane;
  }

  start() {
    for (const { id, list, items } of this.panes) {
      list.set(items.length ? items : [{ message: "Nothing here concerns the chosen functions.", ir: [] }]);
      const firstUsed = items.findIndex((item) => item.ir.length);
      if (id === "source" && firstUsed > list.lastOnScreen() / 2) list.jumpTo(firstUsed);
    }
  }

  focus() {
    this.active.list.box.focus();
  }

  isMarked(item) {
    return item.ir.some((line) => this.marked.has(line));
  }

  mark(item) {
    if (item === this.pointedAt) return;
    this.pointedAt = item;
    this.marked = new Set(item?.ir);
    for (const pane of this.panes) {
      const count = pane.items.reduce((sum, each) => sum + this.isMarked(each), 0);
      pane.count.textContent = item ? `${plural(count, "line")} marked` : "";
      pane.list.refresh();
    }
  }

  // Keeps a line's relatives marked, and brings them onto the screen.
  choose(pane, item) {
    [this.active, this.chosen, this.pointedAt] = [pane, item, undefined];
    this.mark(item);
    for (const { list, items } of this.panes.filter((other) => other !== pane)) {
      const first = items.findIndex((each) => this.isMarked(each));
      if (first >= 0 && (first <= list.place().index + 1 || first >= list.lastOnScreen())) list.jumpTo(first);
    }
    this.focus();
    writeAddress();
  }

  moveStop(direction) {
    const pane = this.panes.find(({ list }) => list.box === document.activeElement) ?? this.active;
    const next = pane.list.search(pane.items.indexOf(this.chosen), direction, (item) => item.ir.length);
    if (next < 0) return false;
    pane.list.jumpTo(next);
    this.choose(pane, pane.items[next]);
    return true;
  }

  address() {
    if (!this.chosen) return {};
    const { header, line } = this.chosen;
    return { pane: this.active.id, [header.symbol ? "function" : "file"]: header.name, ...(line && { line }) };
  }

  follow({ pane: id = "ir", function: name, file, line }) {
    if (!name && !file && !line) return null;
    const pane = this.panes.find((each) => each.id === id);
    if (!pane) return `pane “${id}”`;
    const wanted = name ?? file;
    const items = pane.items.filter(({ header }) => !wanted || header.name === wanted || header.symbol?.spellings.includes(wanted));
    if (!items.length) return `${file ? "file" : "function"} “${wanted}” here`;
    const item = items.find((each) => !line || String(each.line) === line);
    if (!item) return `line ${line} ${wanted ? `in “${wanted}”` : "here"}`;
    pane.list.jumpTo(pane.items.indexOf(item));
    this.choose(pane, item);
    return null;
  }
}
