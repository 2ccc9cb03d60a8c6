// The screen of a step, or of a listing. A card shows one function, or one kind
// of entity. Cards become a flat list of items, which are headers, lines, notes
// and folds. An item's `rows` are the rows of its card that it stands for.

const CONTEXT_ROWS = 3;

// What a reader came for goes first. The optimiser, for one, deletes thousands
// of functions that it has inlined, and their types.
function rank(card) {
  if (card.isDeletedFunction) return 3;
  if (card.isDeclaration || card.title === "types") return 2;
  return card.isFunction || card.remarks ? 0 : 1;
}

function buildCard(sections) {
  const sum = (field) => sections.reduce((total, section) => total + section[field], 0);
  const [{ title, isFunction, about }] = sections;
  const [size, added, removed, remarks] = ["size", "added", "removed", "remarks"].map(sum);
  const symbol = isFunction && symbols[about[0]].name ? symbols[about[0]] : null;
  const isOneSided = (added === size && !removed) || (removed === size && !added);
  const isDeclaration = isFunction && size < SHORTEST_DEFINITION;
  const isDeletedFunction = isFunction && isOneSided && removed > 0;
  let rows;
  return {
    sections, title, symbol, isFunction, isOneSided, isDeclaration, isDeletedFunction, remarks,
    isOpen: !isDeletedFunction || isDeclaration || remarks > 0,
    // Unchanged rows that the reader has asked for.
    revealed: new Set(),
    rows: () => (rows ??= sections.flatMap((section) => section.decode())),
  };
}

// Neighbours with one title, such as metadata nodes, share a card.
function buildCards(view) {
  const groups = [];
  for (const section of view.shown) {
    if (groups.at(-1)?.[0].title !== section.title) groups.push([]);
    groups.at(-1).push(section);
  }
  const cards = groups.map(buildCard);
  return view.id === "ptx" ? cards : cards.sort((a, b) => rank(a) - rank(b));
}

// Puts lines that were removed and added in one place next to each other.
function sideBySide(rows) {
  const lines = [];
  let free = 0;
  for (const row of rows) {
    if (row.kind === ADDED && free < lines.length) {
      lines[free].new = row.new;
      lines[free++].rows.push(row);
      continue;
    }
    lines.push({ old: row.old, new: row.new, rows: [row] });
    if (row.kind !== REMOVED) free = lines.length;
  }
  return lines;
}

// Puts the old lines of each change above its new ones.
function oneAboveTheOther(rows) {
  const lines = [];
  let added = [];
  const flush = () => {
    for (const line of added) lines.push(line);
    added = [];
  };
  for (const row of rows) {
    if (row.kind === SAME) flush();
    else if (row.old) lines.push({ old: row.old, rows: [row], notesFollow: !!row.new });
    if (row.new) (row.kind === SAME ? lines : added).push({ new: row.new, rows: [row] });
  }
  flush();
  return lines;
}

function headerElement(title, symbol, ...more) {
  const name = symbol ? labelOf(symbol) : title;
  const node = element("div", "header",
    element("span", "title", name), element("span", "symbol", title === name || title === `@${name}` ? "" : title), ...more);
  node.title = symbol?.demangled ?? title;
  return node;
}

class CardScreen {
  cursor = -1;

  constructor(view) {
    this.view = view;
    this.cards = buildCards(view);
    this.list = new Scroller({
      render: (item) => this.render(item),
      decorate: (node, item, index) => node.classList.toggle("at", index === this.cursor),
      pin: (item) => item.card?.header,
    });
    this.node = this.list.box;
    // The reader may just have typed another address, which must not be lost.
    this.node.onscrollend = () => location.hash === current.address && writeAddress();
  }

  start() {
    this.list.set(this.buildItems());
  }

  focus() {
    this.list.box.focus();
  }

  buildItems() {
    const items = this.view.shownNotes.map((note) => ({ note, rows: [], isStop: true }));
    if (!this.cards.length)
      items.push({ message: this.view.sections.length ? "Nothing here concerns the chosen functions." : "No change.", rows: [] });
    for (const card of this.cards) {
      items.push((card.header = { card, rows: [], isStop: this.view.listing || !card.isOpen }));
      if (card.isOpen) this.addBody(card, items);
    }
    return items;
  }

  addBody(card, items) {
    const rows = card.rows();
    const shown = rows.map((row) => this.view.listing || settings.unfolded || card.revealed.has(row));
    rows.forEach((row, index) => {
      if (row.kind !== SAME || row.notes.length) shown.fill(true, Math.max(0, index - CONTEXT_ROWS), index + CONTEXT_ROWS + 1);
    });
    for (let begin = 0, end = 0; begin < rows.length; begin = end) {
      while (shown[end] === shown[begin]) end++;
      const run = rows.slice(begin, end);
      if (shown[begin] || run.length <= 2) this.addLines(card, run, items);
      else items.push({ card, rows: run, isFold: true });
    }
  }

  addLines(card, rows, items) {
    const isSingle = this.view.listing || card.isOneSided || isOneColumn();
    let followsChange = false;
    for (const line of isSingle ? oneAboveTheOther(rows) : sideBySide(rows)) {
      const notes = line.notesFollow ? [] : line.rows.flatMap((row) => row.notes);
      const isChange = line.rows[0].kind !== SAME;
      items.push(Object.assign(line, { card, isSingle, isChange, isStop: notes.length > 0 || (isChange && !followsChange) }));
      for (const note of notes) items.push({ card, rows: line.rows, note, besideNew: !isSingle && line.new });
      followsChange = isChange;
    }
  }

  render(item) {
    if (item.message) return element("div", "nothing", item.message);
    if (item.note) return noteElement(item.note, item.besideNew);
    const node = item.isFold ? element("div", "fold", `⋯ ${plural(item.rows.length, "unchanged line")}`)
      : item.rows.length ? this.lineElement(item) : this.cardHeaderElement(item.card);
    // The end of a drag that selects text is a click too.
    node.onclick = () => (getSelection().isCollapsed || !(item.old || item.new)) && this.click(item);
    return node;
  }

  cardHeaderElement(card) {
    const node = headerElement(card.title, card.symbol, element("span", "minus", card.isDeletedFunction ? "deleted" : ""),
      countsElement(card.sections));
    return Object.assign(node, { role: "button", ariaExpanded: String(card.isOpen) });
  }

  lineElement(item) {
    const language = this.view.id === "ptx" ? PTX : IR;
    const cells = (side, tint) =>
      item.isSingle && !item[side] ? [] : sideCells(item[side], item.isChange ? tint : "", language);
    return element("div", item.isSingle ? "row single" : "row", ...cells("old", "removed"), ...cells("new", "added"));
  }

  click(item) {
    if (item.isFold) {
      const place = this.list.place(this.list.items.indexOf(item));
      for (const row of item.rows) item.card.revealed.add(row);
      this.rebuild(place);
    } else if (item.rows.length) {
      this.select(this.list.items.indexOf(item));
    } else {
      this.toggle(item.card);
    }
  }

  // Where an item of an earlier list is now; at worst, its card's header.
  locate(items, { card, rows: [row] }) {
    const header = items.indexOf(card?.header);
    for (let at = header; row && items[at] && items[at].card === card; at++) if (items[at].rows.includes(row)) return at;
    return Math.max(0, header);
  }

  // Applies changed settings. The item at `place` stays where it is on the screen.
  rebuild(place = this.readingPlace()) {
    const [anchor, selected] = [this.list.items[place.index], this.list.items[this.cursor]];
    const items = this.buildItems();
    if (selected) this.cursor = this.locate(items, selected);
    this.list.set(items, { index: this.locate(items, anchor), offset: place.offset });
  }

  readingPlace() {
    return this.list.isOnScreen(this.cursor) ? this.list.place(this.cursor) : this.list.place();
  }

  refold() {
    const { card, rows: [row], isFold } = this.list.items[this.readingPlace().index];
    for (const each of this.cards) each.revealed.clear();
    if (row && !isFold) card.revealed.add(row);
    this.rebuild();
  }

  toggle(card = this.list.items[this.readingPlace().index].card) {
    if (!card) return;
    const { index, offset } = this.list.place(this.list.items.indexOf(card.header));
    card.isOpen = !card.isOpen;
    this.rebuild({ index, offset: Math.max(0, offset) });
  }

  select(index) {
    this.cursor = index;
    this.list.refresh();
    writeAddress();
  }

  moveStop(direction) {
    const next = this.list.search(this.cursor, direction, (item) => item.isStop);
    if (next < 0) return false;
    this.list.jumpTo(next);
    this.select(next);
    return true;
  }

  // The selected line, or the top one if the reader has scrolled away from that.
  address() {
    if (this.cursor < 0 && !this.node.scrollTop) return {};
    const item = this.list.items[this.readingPlace().index];
    if (!item.card) return {};
    const sides = item.old || item.new ? item : item.rows[0] ?? {};
    const line = sides.new ? { line: sides.new.line } : sides.old ? { old: sides.old.line } : {};
    return { function: item.card.symbol?.name ?? item.card.title, ...line };
  }

  // Returns what it could not find, if anything.
  follow({ function: name, line, old }) {
    const cards = this.cards.filter((card) => !name || card.title === name || card.symbol?.spellings.includes(name));
    if (name && !cards.length) return `function “${name}” in this step`;
    if (!name && !line && !old) return null;
    const isWanted = (row) => String(line ? row.new?.line : row.old?.line) === (line ?? old);
    const card = line || old ? cards.find((each) => each.rows().some(isWanted)) : cards[0];
    if (!card) return `line ${line ?? old} in ${name ? `“${name}”` : "this step"}`;
    const rows = line || old ? card.rows().filter(isWanted) : [];
    card.isOpen ||= rows.length > 0;
    card.revealed.add(rows[0]);
    const items = this.buildItems();
    this.cursor = line ? items.findIndex((item) => item.new === rows[0].new) : this.locate(items, { card, rows });
    this.list.set(items, { index: this.cursor, offset: this.node.clientHeight / 4 });
    return null;
  }
}
