// The filters. The page is complete without them.
"use strict";
const [search, rule, level, shown] = ["search", "rule", "level", "shown"].map(id => document.getElementById(id));
const items = [...document.querySelectorAll(".item")].map(element => ({
  element,
  text: `${element.dataset.file ?? ""} ${element.textContent}`.toLowerCase(),
  tags: (element.dataset.tags ?? "").trim().split(" ").map(tag => tag.split(":")),
}));

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isActive = Boolean(words.length || rule.value || level.value);
  const fits = (choice, value) => !choice.value || choice.value === value;
  let count = 0;
  for (const { element, text, tags } of items) {
    element.hidden = !words.every(word => text.includes(word)) ||
      !tags.some(([itsRule, itsLevel]) => fits(rule, itsRule) && fits(level, itsLevel));
    count += !element.hidden;
  }
  for (const group of document.querySelectorAll("section, .file"))
    group.hidden = isActive && group.id !== "rules" && !group.querySelector(".item:not([hidden])");
  shown.value = isActive ? `${count} of ${items.length} shown` : "";
}

for (const control of [search, rule, level])
  control.addEventListener(control === search ? "input" : "change", filter);
filter();
