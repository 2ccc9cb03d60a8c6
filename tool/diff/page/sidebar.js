// The charts and the list of steps.

const CHART_HEIGHT = 34;
// A click within this many pixels of a rise or a drop means that one.
const SNAP_PIXELS = 6;

const stepList = new Scroller({
  render: (view) => {
    const name = element("span", "name", view.name, element("small", "", view.scope && ` ${view.scope}`));
    const link = element("a", isQuiet(view) ? "quiet" : "",
      element("span", "number", view.number), name, countsElement(view.shown, view.shownNotes.length));
    link.onclick = (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      go(view);
      closeDrawer();
    };
    return Object.assign(link, { href: addressOf(view), title: name.textContent });
  },
  decorate: (link, view) => (link.ariaCurrent = view === current.view ? "step" : null),
});

function renderStepList() {
  const quiet = steps.filter(isQuiet).length;
  byId("quiet-text").textContent = `List ${plural(quiet, "step")} without changes`;
  byId("quiet-label").hidden = !quiet;
  const listed = views.filter((view) => view === current.view || byId("quiet").checked || !isQuiet(view));
  const { index, offset } = stepList.place();
  stepList.set(listed, { index: Math.max(0, listed.indexOf(stepList.items[index])), offset });
  const at = listed.indexOf(current.view);
  if (at <= stepList.place().index || at >= stepList.lastOnScreen()) stepList.jumpTo(at);
}

// A column for each step from the input on that shows something. A column without
// a step stands for passes that are not steps, where they changed a figure.
function chartColumns() {
  const columns = [];
  const addGap = (position) => {
    const last = columns.at(-1);
    if (last && position > last.position && String(figuresAt(position)) !== String(figuresAt(last.position)))
      columns.push({ position });
  };
  for (const step of steps.slice(steps.findIndex((each) => each.listing))) {
    if (isQuiet(step)) continue;
    addGap(step.began);
    columns.push({ step, position: step.ended });
  }
  addGap(data.history.length);
  return columns;
}

// `x` and `reach` count in columns. A change is drawn at its column's left edge.
function columnNear(values, x, reach) {
  const change = (at) => Math.abs(values[at] - values[at - 1]);
  let best = 0;
  for (let at = Math.max(1, Math.ceil(x - reach)); at <= x + reach && at < values.length; at++)
    if (change(at) > (best ? change(best) : 0)) best = at;
  return best || Math.max(0, Math.min(values.length - 1, Math.floor(x)));
}

function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function chartElement(columns, metric) {
  const values = columns.map(({ position }) => figuresAt(position)[metric]);
  const peak = values.reduce((a, b) => Math.max(a, b), 1);
  const y = (value) => CHART_HEIGHT - 1 - ((CHART_HEIGHT - 3) * value) / peak;
  const curve = `M0 ${y(values[0])}${values.map((value, x) => `V${y(value)}H${x + 1}`).join("")}`;
  const gaps = columns.map(({ step }, x) => (step ? "" : `M${x} 0h1v${CHART_HEIGHT}h-1z`)).join("");
  const { number, ended } = current.view;
  const at = number === "" ? columns.length - 1 : columns.findLastIndex(({ step }) => step?.number <= number);
  const chart = shape("svg", {
    viewBox: `0 0 ${values.length} ${CHART_HEIGHT}`, preserveAspectRatio: "none", role: "img",
    "aria-label": `${METRICS[metric]}: ${values[0]} at first, ${values.at(-1)} at last`,
  });
  const tip = shape("title", {});
  chart.append(tip, shape("path", { class: "gap", d: gaps }), shape("path", { class: "area", d: `${curve}V${CHART_HEIGHT}H0Z` }),
    shape("path", { class: "curve", d: curve }), shape("rect", { class: "cursor", x: at, y: 0, width: 1, height: CHART_HEIGHT }));
  const pointedAt = (event) => {
    const { left, width } = chart.getBoundingClientRect();
    const perPixel = values.length / width;
    // Wide columns keep their middle for themselves.
    const reach = perPixel < 1 / SNAP_PIXELS ? Math.min(0.4, SNAP_PIXELS * perPixel) : SNAP_PIXELS * perPixel;
    return columnNear(values, (event.clientX - left) * perPixel, reach);
  };
  chart.onclick = (event) => {
    const { step } = columns[pointedAt(event)];
    if (!step) return say("Passes that are not steps made this change; --diff-passes can make them steps.");
    go(step);
    closeDrawer();
  };
  chart.onmousemove = (event) => {
    const x = pointedAt(event);
    const before = x && values[x - 1] !== values[x] ? `${format(values[x - 1])} → ` : "";
    tip.textContent = `${columns[x].step?.name ?? "Passes that are not steps"}: ${before}${format(values[x])}`;
  };
  return element("figure", "", element("figcaption", "", METRICS[metric], element("b", "", format(figuresAt(ended)[metric]))), chart);
}

function renderSidebar() {
  const columns = chartColumns();
  byId("charts").replaceChildren(...(columns.length ? METRICS.map((name, metric) => chartElement(columns, metric)) : []));
  renderStepList();
}
