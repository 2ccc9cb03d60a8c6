// A list of any length, of which only the items near the screen are elements.
// An item counts as one line high until it has been seen. A place in the list is
// an item's index, and how far its top lies below the top of the screen.

const LINE_HEIGHT = 18;
const OVERSCAN = 300;
const ITEMS_PER_BATCH = 12;

class Scroller {
  items = [];
  heights = [];
  // The children of `drawn` show the items from this one on.
  first = 0;
  drawn = element("div", "drawn");
  content = element("div", "content", this.drawn);
  // Stays at the top of the screen.
  pinned = element("div", "pinned");
  box = Object.assign(element("div", "scroller", this.pinned, this.content), { tabIndex: -1 });

  // `decorate` is called for each element on the screen whenever anything moves.
  constructor({ render, decorate = () => {}, pin = () => null }) {
    Object.assign(this, { render, decorate, pin });
    this.box.onscroll = () => this.show(this.place());
    new ResizeObserver(this.box.onscroll).observe(this.box);
  }

  set(items, place = { index: 0, offset: 0 }) {
    this.items = items;
    this.heights = new Float64Array(items.length).fill(LINE_HEIGHT);
    this.drawn.replaceChildren();
    this.pinnedItem = undefined;
    this.content.style.height = 0;
    this.show(place);
  }

  topOf(index) {
    let top = 0;
    for (let at = 0; at < index; at++) top += this.heights[at];
    return top;
  }

  indexAt(y) {
    let index = 0;
    while (index < this.items.length - 1 && (y -= this.heights[index]) >= 0) index++;
    return index;
  }

  place(index = this.indexAt(this.box.scrollTop)) {
    return { index, offset: this.topOf(index) - this.box.scrollTop };
  }

  lastOnScreen() {
    return this.indexAt(this.box.scrollTop + this.box.clientHeight - 1);
  }

  isOnScreen(index) {
    return index >= this.place().index && index <= this.lastOnScreen();
  }

  // The index of the item that a node is part of, or -1.
  indexOf(node) {
    const at = [...this.drawn.children].findIndex((child) => child.contains(node));
    return at < 0 ? -1 : this.first + at;
  }

  jumpTo(index) {
    this.show({ index, offset: this.box.clientHeight / 4 });
  }

  show(place) {
    if (!this.items.length || !this.box.clientHeight) return;
    this.drawAround(place);
    this.content.style.height = `${this.topOf(this.items.length)}px`;
    this.drawn.style.top = `${this.topOf(this.first)}px`;
    // Setting it needlessly would cut a smooth scroll short.
    const top = this.topOf(place.index) - place.offset;
    if (Math.abs(this.box.scrollTop - top) >= 1) this.box.scrollTop = top;
    this.refresh();
  }

  refresh() {
    [...this.drawn.children].forEach((node, at) => this.decorate(node, this.items[this.first + at], this.first + at));
    const item = this.box.scrollTop > 0 ? this.pin(this.items[this.place().index]) : null;
    if (item !== this.pinnedItem) this.pinned.replaceChildren(item ? this.render(item) : "");
    this.pinnedItem = item;
  }

  // Grows outwards in small batches, because a single line can fill the screen.
  drawAround({ index, offset }) {
    const nodes = this.drawn.children;
    const render = (begin, end) => this.items.slice(begin, Math.max(begin, end)).map(this.render);
    if (index < this.first || index >= this.first + nodes.length) {
      this.drawn.replaceChildren();
      this.first = index;
    }
    for (;;) {
      for (let at = 0; at < nodes.length; at++) this.heights[this.first + at] = nodes[at].getBoundingClientRect().height;
      const height = this.box.clientHeight;
      const top = Math.max(0, this.topOf(index) - offset);
      const begin = this.indexAt(Math.min(top, this.topOf(this.items.length) - height) - OVERSCAN);
      const end = this.indexAt(top + height + OVERSCAN) + 1;
      const last = this.first + nodes.length;
      if (this.first <= begin && last >= end) {
        while (this.first + nodes.length > end) this.drawn.lastChild.remove();
        for (; this.first < begin; this.first++) this.drawn.firstChild.remove();
        return;
      }
      const earlier = render(Math.max(begin, this.first - ITEMS_PER_BATCH), this.first);
      this.drawn.prepend(...earlier);
      this.drawn.append(...render(last, Math.min(end, last + ITEMS_PER_BATCH)));
      this.first -= earlier.length;
    }
  }

  // The nearest item in a direction that passes a test, or -1. The search goes on
  // from `cursor` if that is on the screen, and otherwise from the screen.
  search(cursor, direction, test) {
    const edge = direction > 0 ? this.place().index : this.lastOnScreen();
    for (let at = this.isOnScreen(cursor) ? cursor + direction : edge; this.items[at]; at += direction)
      if (test(this.items[at])) return at;
    return -1;
  }
}
