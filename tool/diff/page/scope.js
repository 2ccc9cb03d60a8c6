// What the chosen kernel and the filter leave of the module, at each moment.

// A test for whole texts, in the syntax of LLVM's globs. Each part between two
// stars is searched for once, since one expression could backtrack for minutes.
function globTest(glob) {
  const parts = [""];
  for (const [token, negated, set] of glob.matchAll(/\[([!^]?)(.[^\]]*)\]|\\?./gs)) {
    if (token === "*") parts.push("");
    else if (token === "?") parts[parts.length - 1] += ".";
    else if (set) parts[parts.length - 1] += `[${negated && "^"}${set.replace(/[\\\]^]/g, "\\$&")}]`;
    else parts[parts.length - 1] += token.at(-1).replace(/\W/, "\\$&");
  }
  parts[0] = `^${parts[0]}`;
  parts[parts.length - 1] += "$";
  let searches;
  try {
    searches = parts.map((part) => new RegExp(part, "gs"));
  } catch {
    return () => false; // A range such as [z-a].
  }
  return (text) => {
    let at = 0;
    return searches.every((search) => {
      search.lastIndex = at;
      const found = search.test(text);
      at = search.lastIndex;
      return found;
    });
  };
}

// The functions that a filter selects, as --diff-functions would. An entry that
// selects none that way selects those whose name contains it.
function functionsMatching(filter) {
  const where = (test) => symbols.filter((symbol) => symbol.isFunction && symbol.spellings.some(test));
  const matching = (entry) => {
    const fits = globTest(entry);
    const whole = where((name) => name === entry || fits(name));
    return whole.length ? whole : where((name) => name.toLowerCase().includes(entry.toLowerCase()));
  };
  // A pasted name may have commas of its own.
  let found = where((name) => name === filter);
  if (!found.length)
    found = filter.split(",").map((entry) => entry.trim().replace(/^@/, "")).filter(Boolean).flatMap(matching);
  return new Set(found.map((symbol) => symbol.id));
}

// Replays the history. For each position that a view names, gives the symbols
// in scope (null for all of them) and the sums of their figures.
function replay(kernel, matching) {
  const facts = symbols.map((symbol) => [symbol.id, [], 0, 0, 0]);
  const isNarrowed = !!(kernel || matching);
  let [reached, members, totals, isStale] = [null, null, [0, 0, 0], isNarrowed];
  const count = (id, sign) => {
    if (symbols[id].isChosen && (!members || members.has(id)))
      totals = totals.map((total, index) => total + sign * facts[id][2 + index]);
  };
  const findMembers = () => {
    members = reached = kernel ? new Set([kernel.id]) : matching;
    if (kernel) for (const id of reached) for (const used of facts[id][1]) reached.add(used);
    if (matching) {
      members = new Set([...reached].filter((id) => matching.has(id)));
      for (const id of members) for (const used of facts[id][1]) if (!symbols[used].isFunction) members.add(used);
    }
    totals = [0, 0, 0];
    for (const id of members) count(id, 1);
  };

  const moments = new Map();
  const positions = new Set([...views.flatMap((view) => [view.began, view.ended]), data.history.length]);
  let at = 0;
  for (const position of [...positions].sort((a, b) => a - b)) {
    for (; at < position; at++) {
      const [id, uses] = data.history[at];
      isStale ||= isNarrowed && reached.has(id) && String(uses) !== String(facts[id][1]);
      count(id, -1);
      facts[id] = data.history[at];
      count(id, 1);
    }
    if (isStale) findMembers();
    isStale = false;
    moments.set(position, { members, totals });
  }
  return moments;
}

const scope = { kernel: null, filter: "", moments: null };

const figuresAt = (position) => scope.moments.get(position).totals;
const isInScope = (id, position) => scope.moments.get(position).members?.has(id) ?? true;
const isQuiet = (view) => !view.listing && !view.shown.length && !view.shownNotes.length;

// Leaves in each view's `shown` the sections that concern the kernel or what it
// uses, before the step or after it, and that pass the filter.
function narrow(kernel, filter) {
  Object.assign(scope, { kernel, filter, moments: replay(kernel, filter ? functionsMatching(filter) : null) });
  const isNarrowed = kernel || filter;
  for (const view of views) {
    const concerns = (id) => isInScope(id, view.began) || isInScope(id, view.ended);
    view.shown = isNarrowed ? view.sections.filter((section) => section.about.some(concerns)) : view.sections;
    view.shownNotes = isNarrowed ? [] : view.notes;
  }
}
