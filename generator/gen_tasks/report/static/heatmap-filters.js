// The heatmap's filters. Their state lives in the address, so that a view can be linked to and returned to.
"use strict";

const heatmap = (() => {
  const STACKED_BELOW = 80, CROWDED_BELOW = 115; // pixels per column; the scenario column counts as three
  const PAGE_WIDTH = 1320;
  const DENSE_FROM = 400; // tasks
  const FAILING = new Set(["mixed", "near", "failed"]);

  const table = document.getElementById("heatmap");
  const form = document.getElementById("filters");
  const facts = JSON.parse(document.getElementById("facts").textContent);
  const columns = [...table.tHead.querySelectorAll("[data-run]")];
  const rows = [...table.tBodies[0].rows].map((element) => {
    const boxes = [...element.cells].slice(1);
    const squares = boxes.map((box) => [...box.querySelectorAll(".cell")]);
    const tasks = squares[0].map((square, index) => ({
      number: square.dataset.task,
      ...facts[square.dataset.task],
      squares: squares.map((column) => column[index]),
    }));
    return { element, boxes, tasks };
  });
  const tasks = new Map(rows.flatMap((row) => row.tasks.map((task) => [task.number, task])));

  const allows = (wanted, value) => !wanted || wanted === String(value);

  function showsColumn({ dataset }, state) {
    const named = allows(state.run, dataset.run) || state.run === `all ${dataset.kind}`;
    return named && allows(state.mode, dataset.mode) && allows(state.style, dataset.style);
  }

  function showsSquare(square, state) {
    if (state.failures && !FAILING.has(square.classList[1])) return false;
    return !state.mistake || (square.dataset.mistakes ?? "").split(" ").includes(state.mistake);
  }

  // Touching only what changes keeps ten thousand squares quick.
  function show(element, shown) {
    if (element.hidden === shown) element.hidden = !shown;
  }

  function applyToTask(task, shownColumns, state) {
    const on = task.squares.map((square) => showsSquare(square, state));
    const wanted = allows(state.decision, task.decision) && allows(state.level, task.level);
    const shown = wanted && on.some((isOn, column) => isOn && shownColumns[column]);
    task.squares.forEach((square, column) => {
      show(square, shown);
      if (shown) square.classList.toggle("off", !on[column]);
    });
    return shown;
  }

  function apply() {
    const state = Object.fromEntries(new FormData(form));
    const shownColumns = columns.map((column) => showsColumn(column, state));
    columns.forEach((column, index) => show(column, shownColumns[index]));
    let count = 0;
    for (const row of rows) {
      const inScenario = allows(state.scenario, row.element.dataset.scenario);
      const shown = inScenario ? row.tasks.filter((task) => applyToTask(task, shownColumns, state)).length : 0;
      row.boxes.forEach((box, index) => show(box, shownColumns[index]));
      show(row.element, shown > 0);
      count += shown;
    }
    for (const select of form.querySelectorAll("select")) select.classList.toggle("active", !!select.value);
    const total = `${tasks.size.toLocaleString("en")} task${tasks.size === 1 ? "" : "s"}`;
    document.getElementById("shown").textContent =
      count === tasks.size ? total : `${count.toLocaleString("en")} of ${total}`;
    show(document.getElementById("nothing"), count === 0);
    show(table, count > 0);
    fit();
    table.dispatchEvent(new Event("filtered"));
  }

  function fit() {
    const room = Math.min(innerWidth, PAGE_WIDTH) / (columns.filter((column) => !column.hidden).length + 3);
    table.classList.toggle("stacked", room < STACKED_BELOW);
    table.classList.toggle("crowded", room >= STACKED_BELOW && room < CROWDED_BELOW);
  }

  // A task page's link back names only its cell. The filters that led there are kept for the tab, if the browser allows.
  function remembered(query) {
    try {
      if (query !== undefined) sessionStorage.setItem(location.pathname, query);
      return sessionStorage.getItem(location.pathname) ?? "";
    } catch {
      return "";
    }
  }

  function save() {
    const query = String(new URLSearchParams([...new FormData(form)].filter(([, value]) => value)));
    remembered(query);
    history.replaceState(null, "", `#${query}`);
  }

  function load() {
    const address = new URLSearchParams(location.hash.slice(1));
    if (address.has("content")) return; // the link that skips the header
    const state = address.has("cell") ? new URLSearchParams(remembered()) : address;
    for (const control of form.querySelectorAll("[name]")) {
      const value = state.get(control.name) ?? "";
      if (control.type === "checkbox") control.checked = value !== "";
      else control.value = [...control.options].some((option) => option.value === value) ? value : "";
    }
    remembered(String(state));
    apply();
  }

  function update() {
    apply();
    save();
  }

  form.addEventListener("change", update);
  form.addEventListener("reset", () => setTimeout(update)); // the controls are reset after the event
  addEventListener("hashchange", load);
  addEventListener("resize", fit);
  table.classList.toggle("dense", tasks.size >= DENSE_FROM);
  fit();
  load();

  return { table, form, columns, tasks };
})();
