// A task page's keys, folds and search boxes. The page can be read in full without them.
"use strict";

(() => {
  const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input[type=search]")) return;
    document.querySelector(`a[aria-keyshortcuts="${CSS.escape(event.key)}"]`)?.click();
  });

  // A link to a rollout or to the documents opens its fold.
  function unfoldTarget() {
    const target = document.getElementById(location.hash.slice(1));
    const fold = target?.querySelector(":scope > details");
    if (fold) fold.open = true;
  }
  addEventListener("hashchange", unfoldTarget);
  unfoldTarget();

  for (const transcript of document.querySelectorAll(".transcript:has(details)")) {
    const button = create("button", { type: "button", textContent: "Unfold all" });
    let open = false;
    button.addEventListener("click", () => {
      open = !open;
      for (const fold of transcript.querySelectorAll("details")) fold.open = open;
      button.textContent = open ? "Fold all" : "Unfold all";
    });
    transcript.querySelector("summary").after(button);
  }

  for (const list of document.querySelectorAll(".searchable > .card")) {
    const input = create("input", { type: "search", placeholder: "Words to look for", ariaLabel: "Search this list" });
    const count = create("span", { role: "status" });
    input.addEventListener("input", () => {
      const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
      const items = [...list.children];
      for (const item of items) {
        const text = item.textContent.toLowerCase();
        item.hidden = !words.every((word) => text.includes(word));
      }
      count.textContent = words.length ? `${items.filter((item) => !item.hidden).length} of ${items.length}` : "";
    });
    const box = create("div", { className: "search" });
    box.append(input, count);
    list.before(box);
  }
})();
