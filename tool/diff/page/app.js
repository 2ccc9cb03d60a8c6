// The current view, its address, the settings and the keys.

const narrowWindow = matchMedia("(max-width: 900px)");
const current = { view: null, screen: null, address: "", isKeyHeld: false };
// Null leaves a setting to the system, or to the width of the window.
const settings = { unfolded: false, theme: recall("theme"), oneColumn: null, sidebar: null };

// A browser may refuse storage to a local file. The page then merely forgets.
function recall(name) {
  try {
    return localStorage.getItem(`nvptx-opt-${name}`);
  } catch {
    return null;
  }
}

function remember(name) {
  try {
    localStorage.setItem(`nvptx-opt-${name}`, settings[name]);
  } catch {
    say("This browser does not let the page remember that.");
  }
}

const isOneColumn = () => settings.oneColumn ?? narrowWindow.matches;
const hasSidebar = () => settings.sidebar ?? !narrowWindow.matches;

function applySettings() {
  Object.assign(document.documentElement.dataset, { theme: settings.theme ?? "", oneColumn: isOneColumn(), sidebar: hasSidebar() });
  byId("sidebar").ariaExpanded = hasSidebar();
  byId("columns").ariaPressed = isOneColumn();
}

function changeLayout(changes) {
  Object.assign(settings, changes);
  applySettings();
  renderSidebar();
  if ("oneColumn" in changes) current.screen.rebuild?.();
}

// In a narrow window the sidebar covers the step.
function closeDrawer() {
  if (narrowWindow.matches) changeLayout({ sidebar: null });
}

function toggleTheme() {
  const isDark = settings.theme ? settings.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  settings.theme = isDark ? "light" : "dark";
  applySettings();
  remember("theme");
}

// The view

function headingElements(view) {
  const [before, after] = [figuresAt(view.began), figuresAt(view.ended)];
  const changes = METRICS.flatMap((name, index) => before[index] === after[index] ? []
    : [element("span", "", `${name} ${format(before[index])} → `, element("b", "", format(after[index])))]);
  const title = element("h2", "", view.name, element("small", "", view.scope && ` on ${view.scope}`));
  return [Object.assign(title, { title: title.textContent }), ...(view.number === "" ? kernelFigureElements() : changes)];
}

function show(view) {
  const Screen = { compare: CompareScreen, kernels: KernelScreen }[view.id] ?? CardScreen;
  Object.assign(current, { view, screen: new Screen(view) });
  byId("lost").hidden = true;
  byId("heading").replaceChildren(...headingElements(view));
  byId("screen").replaceChildren(current.screen.node);
  current.screen.start?.();
  renderSidebar();
  if (document.activeElement !== byId("filter")) current.screen.focus();
}

function showFailure() {
  const errors = data.errors.map(([pass, message]) =>
    element("pre", "", texts[message], element("small", "", texts[pass] && `  (in ${texts[pass]})`)));
  byId("failure").hidden = !data.failed;
  byId("failure").replaceChildren(element("b", "", "The compilation failed."),
    ...(errors.length ? errors : [" The reason was printed in the terminal."]));
}

// The address, such as #step-7&kernel=blur&function=blur&line=40

function addressOf(view, within = {}) {
  const fields = { ...(scope.kernel && { kernel: scope.kernel.name }), ...(scope.filter && { filter: scope.filter }), ...within };
  return [`#${view.id}`, String(new URLSearchParams(fields))].filter(Boolean).join("&");
}

// Browsers refuse to change the address as often as a held key repeats.
function writeAddress(method = "replaceState") {
  const address = addressOf(current.view, current.screen.address?.());
  if (!current.isKeyHeld && address !== location.hash) history[method](null, "", address);
  current.address = location.hash;
}

function go(view) {
  if (view && view !== current.view) {
    show(view);
    writeAddress("pushState");
  }
  current.screen.focus();
}

function setScope(kernel, filter) {
  if (!scope.moments || kernel !== scope.kernel || filter !== scope.filter) narrow(kernel, filter);
  byId("kernel").value = kernel?.id ?? "";
  if (byId("filter").value.trim() !== filter) byId("filter").value = filter;
}

function changeScope(kernel, filter) {
  setScope(kernel, filter);
  show(current.view);
  writeAddress();
}

function followAddress() {
  current.address = location.hash;
  const [id, ...rest] = location.hash.slice(1).split("&");
  const fields = Object.fromEntries([...new URLSearchParams(rest.join("&"))].filter(([, value]) => value));
  const kernel = kernels.find((each) => each.names.includes(fields.kernel)) ??
    kernels.find((each) => each.spellings.includes(fields.kernel)) ?? null;
  setScope(kernel, fields.filter ?? "");
  const view = views.find((each) => each.id === id);
  show(view ?? views.find((each) => !each.listing && !isQuiet(each)) ?? views[0]);
  const missing = [
    id && !view && `step “${id}”`,
    fields.kernel && !kernel && `kernel “${fields.kernel}”`,
    view && current.screen.follow?.(fields),
  ].filter(Boolean);
  byId("lost").hidden = !missing.length;
  byId("lost").textContent = `The address names what this page lacks: there is no ${missing.join(", and no ")}.`;
}

// The keys

function moveStep(direction) {
  go(stepList.items[stepList.items.indexOf(current.view) + direction]);
}

function moveStop(direction) {
  if (current.screen.moveStop?.(direction)) byId("status").replaceChildren();
  else say(direction > 0 ? "This step ends here. Press j for the next one." : "This step begins here. Press k for the one before.");
}

function moveKernel(direction) {
  const choices = [null, ...kernels];
  changeScope(choices.at((choices.indexOf(scope.kernel) + direction) % choices.length), scope.filter);
}

function goToResult(id) {
  if (data.final) go(views.find((view) => view.id === id));
  else say("This run made no PTX.");
}

const KEYS = {
  j: () => moveStep(1),
  k: () => moveStep(-1),
  ArrowRight: () => moveStep(1),
  ArrowLeft: () => moveStep(-1),
  n: () => moveStop(1),
  p: () => moveStop(-1),
  "]": () => moveKernel(1),
  "[": () => moveKernel(-1),
  i: () => go(steps.find((step) => step.listing)),
  x: () => goToResult("ptx"),
  v: () => goToResult("compare"),
  r: () => goToResult("kernels"),
  e: () => {
    settings.unfolded = !settings.unfolded;
    current.screen.refold?.();
  },
  o: () => current.screen.toggle?.(),
  u: () => changeLayout({ oneColumn: !isOneColumn() }),
  s: () => changeLayout({ sidebar: !hasSidebar() }),
  t: toggleTheme,
  "/": () => byId("filter").select(),
  "?": () => byId("help").showModal(),
  Escape: () => {
    if (scope.filter) changeScope(scope.kernel, "");
    closeDrawer();
    current.screen.focus();
  },
};

function onKey(event) {
  // Some keyboards need AltGr for brackets, which may count as Ctrl and Alt.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph");
  if (isShortcut || byId("help").open) return;
  if (event.target === byId("filter") && event.key !== "Escape") {
    if (event.key === "Enter") current.screen.focus();
  } else if (Object.hasOwn(KEYS, event.key)) {
    event.preventDefault();
    current.isKeyHeld = event.repeat;
    KEYS[event.key]();
  }
}

function listen() {
  addEventListener("hashchange", followAddress);
  addEventListener("keydown", onKey);
  addEventListener("keyup", () => {
    if (!current.isKeyHeld) return;
    current.isKeyHeld = false;
    writeAddress();
  });
  narrowWindow.onchange = () => changeLayout({ oneColumn: null, sidebar: null });
  byId("filter").oninput = (event) => changeScope(scope.kernel, event.target.value.trim());
  byId("kernel").onchange = (event) => changeScope(symbols[event.target.value] ?? null, scope.filter);
  // After a click on a control, the keys go on scrolling the step.
  const controls = { quiet: renderStepList, sidebar: KEYS.s, columns: KEYS.u, theme: KEYS.t };
  for (const [id, action] of Object.entries(controls))
    byId(id).onclick = (event) => {
      action();
      if (event.detail) current.screen.focus();
    };
  byId("keys").onclick = KEYS["?"];
  byId("screen").onmousedown = (event) => {
    const cell = event.target.closest(".row:not(.single) > .text");
    byId("screen").dataset.selecting = !cell ? "" : cell.nextSibling ? "old" : "new";
  };
}

function start() {
  document.title = `${texts[data.title]} · nvptx-opt`;
  byId("module").textContent = texts[data.title];
  applySettings();
  showFailure();
  if (!steps.length) return byId("screen").replaceChildren(element("div", "nothing", "No pass ran."));
  byId("steps").append(stepList.box);
  for (const kernel of kernels)
    byId("kernel").append(Object.assign(new Option(labelOf(kernel), kernel.id), { title: kernel.demangled }));
  byId("kernel").hidden = !kernels.length;
  followAddress();
  listen();
}

start();
