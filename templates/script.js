// Search, filters, copy buttons and the tip over a cell. The page shows all its content without this.

const CHOICES = /** @type {const} */ (["class", "owner"]);
/** A fold with no more hits than this opens to show them. */
const MOST_UNFOLDED_HITS = 20;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];

/** What the filters show or hide: a test, or a list that has only the ids of many. */
const entries = all(".test, .ids").map((element) => {
  const isList = element.matches(".ids");
  const cause = element.closest(".cause")?.querySelector(":scope > .entry > .message");
  const texts = [...all(".name, .message, .facts, code", element), cause].map((text) => text?.textContent ?? "");
  return {
    element,
    name: element.querySelector(".name")?.textContent ?? "",
    list: isList ? element.querySelector("pre") : null,
    lines: isList ? (element.querySelector("pre")?.textContent ?? "").split("\n") : [texts.join("\n")],
    class: element.dataset.class ? [element.dataset.class] : [],
    owner: element.dataset.owners?.split("\n").filter(Boolean) ?? [],
    fold: isList ? null : element instanceof HTMLDetailsElement ? element : element.querySelector("details"),
  };
});

/** What holds entries, each with the count and the state that it has without a filter. */
const groups = all("#filters ~ section, .cause, .fold").map((element) => {
  const count = element.querySelector(":scope > :is(h2, summary) > .count");
  return { element, count, total: count?.textContent ?? "", isOpen: element.hasAttribute("open") };
});

/** A long id should wrap between its class and its name, and not inside a word. */
function allowBreaks() {
  for (const element of all(".name, h1:not(:has(*))")) {
    const parts = (element.textContent ?? "").split(/(?<=::)/);
    if (parts.length < 2) continue;
    element.title = parts.join("");
    element.replaceChildren(...parts.flatMap((part) => [part, document.createElement("wbr")]));
  }
}

/** @param {Element} command */
function addCopyButton(command) {
  const [row, button] = [document.createElement("div"), document.createElement("button")];
  const select = () => getSelection()?.selectAllChildren(command);
  row.className = "copyable";
  button.textContent = "Copy";
  button.ariaLive = "polite";
  command.replaceWith(row);
  row.append(command, button);
  command.addEventListener("focus", select);
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  button.addEventListener("click", () => {
    select();
    // Unlike navigator.clipboard, this also works where a CI serves the page over plain HTTP.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  });
}

/**
 * Shows only the entries that fit, and returns how many each element holds.
 * @param {{q: string, class: string, owner: string}} view
 */
function filterEntries(view) {
  const words = view.q.toLowerCase().split(/\s+/);
  /** @type {Map<Element, number>} */
  const hits = new Map();
  for (const entry of entries) {
    const isChosen = CHOICES.every((name) => !view[name] || entry[name].includes(view[name]));
    const lines = entry.lines.filter((line) => isChosen && words.every((word) => line.toLowerCase().includes(word)));
    entry.list?.replaceChildren(lines.join("\n"));
    entry.element.hidden = lines.length === 0;
    for (let holder = /** @type {Element | null} */ (entry.element); holder; holder = holder.parentElement) {
      hits.set(holder, (hits.get(holder) ?? 0) + lines.length);
    }
  }
  return hits;
}

/**
 * Where the hits are, since they may lie below the fold, or else that there are none.
 * @param {{q: string, class: string, owner: string}} view
 * @param {Map<Element, number>} hits
 */
function describeHits({ q, owner }, hits) {
  const sections = all("section").filter((section) => hits.get(section));
  const found = sections.map((section) => `${hits.get(section)} in “${section.querySelector("h2 > span")?.textContent}”`);
  const sentences = [found.length > 0 ? `Found ${found.join(", ")}.` : "No test on this page matches."];
  if (owner && !entries.some((entry) => entry.owner.includes(owner))) {
    sentences[0] = `Nothing on this page belongs to ${owner}.`;
  } else if (owner && q && found.length === 0 && document.querySelector(".ids")) {
    sentences.push("Choose “Any owner” to search the other tests too.");
  }
  if (document.querySelector(".left-out")) sentences.push("Some tests are left out to keep the page small.");
  return sentences.join(" ");
}

/** @param {HTMLFormElement} form */
function startFilters(form) {
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const names = ["q", ...CHOICES];

  function filter() {
    const view = { q: field("q").value.trim(), class: field("class").value, owner: field("owner").value };
    const [hits, isFiltered] = [filterEntries(view), Object.values(view).some(Boolean)];
    for (const { element, count, total, isOpen } of groups) {
      const found = hits.get(element) ?? 0;
      element.hidden = isFiltered && found === 0;
      count?.replaceChildren(isFiltered ? `${found} of ${total}` : total);
      if (element.matches(".fold")) element.toggleAttribute("open", isFiltered ? found <= MOST_UNFOLDED_HITS : isOpen);
    }
    all(".figures").forEach((figures) => (figures.hidden = figures.dataset.owner !== view.owner));
    form.querySelector("output")?.replaceChildren(isFiltered ? describeHits(view, hits) : "");
    return isFiltered;
  }

  function writeAddress() {
    const view = new URLSearchParams(names.map((name) => [name, field(name).value]).filter(([, value]) => value));
    entries.filter((entry) => entry.fold?.open).forEach((entry) => view.append("open", entry.name));
    history.replaceState(null, "", view.size > 0 ? `#${view}` : location.href.split("#")[0]);
  }

  function readAddress() {
    const view = new URLSearchParams(location.hash.slice(1));
    for (const name of CHOICES) {
      // A link may name an owner that has nothing on this page, and must not then show everybody's tests.
      const values = new Set([...entries.flatMap((entry) => entry[name]), view.get(name) ?? ""].filter(Boolean));
      all("option + option", field(name)).forEach((option) => option.remove());
      field(name).append(...[...values].sort().map((value) => new Option(value, value)));
      field(name).hidden = values.size === 0;
    }
    names.forEach((name) => (field(name).value = view.get(name) ?? ""));
    const open = new Set(view.getAll("open"));
    entries.forEach((entry) => entry.fold?.toggleAttribute("open", open.has(entry.name)));
    if (filter()) form.scrollIntoView({ block: "nearest" });
    const opened = entries.filter((entry) => entry.fold?.open && !entry.element.hidden);
    opened.forEach((entry) => entry.element.closest(".fold")?.setAttribute("open", ""));
    opened[0]?.element.scrollIntoView({ block: "nearest" });
  }

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
    filter();
    writeAddress();
  });
  document.addEventListener("toggle", writeAddress, true);
  addEventListener("hashchange", readAddress);
  form.hidden = false;
  readAddress();
}

/**
 * The word for a run in a row of cells, each of which is ten units wide. Later paths cover earlier ones.
 * @param {Element} cells
 * @param {number} run
 */
function outcomeAt(cells, run) {
  const covers = (/** @type {Element} */ path) =>
    [...(path.getAttribute("d") ?? "").matchAll(/M(\d+) \d+h(\d+)/g)].some(
      ([, start, length]) => Number(start) <= run * 10 + 5 && run * 10 + 5 < Number(start) + Number(length),
    );
  const word = [...cells.querySelectorAll("path:not(.outage)")].findLast(covers)?.getAttribute("class") ?? "absent";
  return { retried: "passed on retry", excused: "failed, and was excused", "set-aside": "failed in an outage" }[word] ?? word;
}

/**
 * What a drawing shows for a run, unless that is the build itself.
 * @param {Element} drawing
 * @param {number} run
 */
function valueAt(drawing, run) {
  if (drawing.matches(".cells")) return `Test ${outcomeAt(drawing, run)}\n`;
  const { subject, times } = drawing.parentElement?.dataset ?? {};
  const time = times?.split(",")[run];
  return time ? `${subject} took ${time}\n` : "";
}

/** @param {HTMLElement} tip */
function startTips(tip) {
  // Without a script, the browser shows these titles itself.
  const titles = [...document.querySelectorAll(".charts path > title")];
  const runs = titles.map((title) => title.textContent);
  titles.forEach((title) => title.remove());
  let current = runs.length;

  const columnsOf = (/** @type {Element} */ drawing) =>
    /** @type {SVGSVGElement} */ (drawing.querySelector(".plot") ?? drawing).viewBox.baseVal.width / 10;

  /** @type {(drawing: Element, run: number) => void} */
  function show(drawing, run) {
    tip.hidden = !(run in runs);
    if (tip.hidden) return;
    current = run;
    tip.textContent = valueAt(drawing, run) + runs[run];
    const box = drawing.getBoundingClientRect();
    const left = box.left + ((run + 0.5) * box.width) / columnsOf(drawing) - tip.offsetWidth / 2;
    tip.style.left = `${Math.max(8, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${box.top > tip.offsetHeight + 12 ? box.top - tip.offsetHeight - 6 : box.bottom + 6}px`;
  }

  /** @param {PointerEvent} event */
  function follow({ target, clientX }) {
    const drawing = target instanceof Element ? target.closest("summary > .cells, .chart > svg") : null;
    if (!drawing) return void (tip.hidden = true);
    const box = drawing.getBoundingClientRect();
    show(drawing, Math.floor(((clientX - box.left) / box.width) * columnsOf(drawing)));
  }

  document.addEventListener("pointermove", follow);
  document.addEventListener("pointerdown", follow);
  document.addEventListener("keydown", ({ key, target, altKey, metaKey }) => {
    const step = altKey || metaKey ? undefined : { ArrowLeft: -1, ArrowRight: 1 }[key];
    const cells = target instanceof Element && target.matches("summary") && target.querySelector(".cells");
    if (step && cells) show(cells, Math.max(0, Math.min(current + step, runs.length - 1)));
    else tip.hidden = true;
  });
  addEventListener("scroll", () => (tip.hidden = true));
}

const [form, tip] = [document.querySelector("form"), document.getElementById("tip")];
allowBreaks();
all(".command").forEach(addCopyButton);
if (form) startFilters(form);
if (tip) startTips(tip);
