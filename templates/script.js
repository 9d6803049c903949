// Search, filters, copy buttons and the tip over a cell. The page shows all its content without this.

const tests = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".test"))].map((element) => ({
  element,
  name: element.querySelector(".name")?.textContent ?? "",
  class: element.dataset.class ? [element.dataset.class] : [],
  owner: element.dataset.owners?.split("\n").filter(Boolean) ?? [],
  fold: element instanceof HTMLDetailsElement ? element : element.querySelector("details"),
}));

/** A long id should wrap between its class and its name, and not inside a word. */
function allowBreaks() {
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".name, h1:not(:has(*))"))) {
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

/** @param {HTMLFormElement} form */
function startFilters(form) {
  const field = (/** @type {string} */ name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const [choices, names] = [/** @type {const} */ (["class", "owner"]), ["q", "class", "owner"]];

  function filter() {
    const words = field("q").value.toLowerCase().split(/\s+/);
    for (const test of tests) {
      const isChosen = choices.every((name) => !field(name).value || test[name].includes(field(name).value));
      test.element.hidden = !isChosen || !words.every((word) => test.name.toLowerCase().includes(word));
    }
    for (const group of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".cause, section"))) {
      // A note says what is not on the page, which may be just what was searched for.
      group.hidden = group.querySelector(".test") !== null && !group.querySelector(".test:not([hidden]), p.note");
    }
    const shown = tests.filter((test) => !test.element.hidden).length;
    form.querySelector("output")?.replaceChildren(shown < tests.length ? `${shown} of ${tests.length} on this page` : "");
  }

  function writeAddress() {
    const view = new URLSearchParams(names.map((name) => [name, field(name).value]).filter(([, value]) => value));
    tests.filter((test) => test.fold?.open).forEach((test) => view.append("open", test.name));
    history.replaceState(null, "", view.size > 0 ? `#${view}` : location.href.split("#")[0]);
  }

  function readAddress() {
    const view = new URLSearchParams(location.hash.slice(1));
    names.forEach((name) => (field(name).value = view.get(name) ?? ""));
    // A link to an earlier page may name an owner that this one lacks.
    choices.filter((name) => !field(name).value).forEach((name) => (field(name).value = ""));
    const open = new Set(view.getAll("open"));
    tests.forEach((test) => test.fold?.toggleAttribute("open", open.has(test.name)));
    filter();
    tests.find((test) => test.fold?.open && !test.element.hidden)?.element.scrollIntoView({ block: "nearest" });
  }

  for (const name of choices) {
    const values = [...new Set(tests.flatMap((test) => test[name]))].sort();
    field(name).append(...values.map((value) => new Option(value, value)));
    field(name).hidden = values.length === 0;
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
  return word === "retried" ? "passed on retry" : word;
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
    tip.textContent = (drawing.matches(".cells") ? `Test ${outcomeAt(drawing, run)}\n` : "") + runs[run];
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
document.querySelectorAll(".command").forEach(addCopyButton);
if (form) startFilters(form);
if (tip) startTips(tip);
