// Small pieces that many screens share.

import { lookOf, sideName } from "./board.js";
import { h } from "./dom.js";

/** @import { Child, Props } from "./dom.js" */
/** @import { Side } from "./wire.js" */

/** Strokes in a square of 24. */
const ICONS = {
  play: "M9 3v18M15 3v18M3 9h18M3 15h18",
  people: "M9 11a4 4 0 100-8 4 4 0 000 8M2 21a7 7 0 0114 0M17 4a4 4 0 010 7m2 4a7 7 0 013 6",
  cup: "M7 3h10v7a5 5 0 01-10 0zM7 5H3c0 4 2 6 4 6m10-6h4c0 4-2 6-4 6m-5 4v6m-4 0h8",
  chart: "M5 21v-9m7 9V3m7 18V8",
  bulb: "M9 17v-2a6.5 6.5 0 116 0v2zm1 4h4",
  bot: "M4 8h16v12H4zm8 0V4m-3 9v2m6-2v2",
  sliders: "M3 7h18M3 17h18M9 4v6m7 4v6",
  flag: "M5 22V3h14l-3 5 3 5H5",
  equal: "M5 9h14M5 15h14",
  undo: "M8 4L3 9l5 5M3 9h12a5.5 5.5 0 010 11h-5",
  again: "M17 2l4 4-4 4M21 6H8a5 5 0 00-5 5m4 11l-4-4 4-4m-4 4h13a5 5 0 005-5",
  more: "M12 4.5v1m0 6v1m0 6v1",
  close: "M6 6l12 12M18 6L6 18",
  tick: "M4 13l5 5L20 6",
  back: "M15 5l-7 7 7 7",
  next: "M9 5l7 7-7 7",
  first: "M18 5l-7 7 7 7M6 5v14",
  last: "M6 5l7 7-7 7M18 5v14",
  send: "M12 20V4m-7 7l7-7 7 7",
  save: "M12 3v12m-5-5l5 5 5-5M4 21h16",
  search: "M10 17a7 7 0 100-14 7 7 0 000 14m5-2l6 6",
  user: "M12 12a4 4 0 100-8 4 4 0 000 8M4 21c2-7 14-7 16 0",
};

/** @typedef {keyof typeof ICONS} Icon */

/** @param {Icon} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));

/**
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props & { icon?: Icon }} [props] With the class `bare`, only the icon shows.
 */
export function button(label, onclick, { icon: name, ...props } = {}) {
  const all = { type: "button", key: label, onclick: () => void onclick(), ...props };
  return h("button.button", all, name && icon(name), h("span", label));
}

/** @param {string} label @param {string} route @param {Props & { icon?: Icon }} [props] */
export const linkButton = (label, route, { icon: name, ...props } = {}) =>
  h("a.button", { href: `#${route}`, key: label, ...props }, name && icon(name), h("span", label));

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) =>
  h("section.card", { key: title, "aria-label": title }, h("h2", title), children);

/** @param {Child[]} children */
export const empty = (...children) => h("p.empty", children);

/** @param {Child[]} rows @param {string} ifNone */
export const list = (rows, ifNone) => (rows.length ? h("ul.list", rows) : empty(ifNone));

/** @param {unknown} key @param {Child} title @param {Child} detail @param {Child[]} actions */
export const row = (key, title, detail, ...actions) =>
  h("li.row", { key }, h("div.grow", h("strong", title), h("small", detail)), actions);

/** A name, which cannot turn the text around it. @param {{ name: string, kind?: string }} player */
export const nameOf = ({ name, kind }) => [
  h("bdi", name),
  (kind === "program" || kind === "bot") && tag(kind),
];

/** Two players' names, with a `v` or their score between them. @param {string} x @param {string} [o] */
export const versus = (x, o, between = "v") => [
  h("bdi", x),
  h("span.versus", ` ${between} `),
  h("bdi", o),
];

/** Three dots that say that something is being waited for. */
export const dots = () => h("span.dots", h("i"), h("i"), h("i"));

/** @param {string} text */
export const tag = (text) => h("span.tag", text);

/** @param {string} rules @param {Side} side */
export const stone = (rules, side) =>
  h("span.stone", {
    class: `${side} ${{ stones: "round", squares: "sign", discs: "disc" }[lookOf(rules)]}`,
    role: "img",
    "aria-label": sideName(rules, side),
  });

/** @param {string[]} headings @param {{ cells: Child[], mine?: boolean }[]} rows */
export function table(headings, rows) {
  const head = h(
    "tr",
    headings.map((text) => h("th", { scope: "col" }, text)),
  );
  const body = rows.map(({ cells, mine }) =>
    h(
      "tr",
      { class: mine && "mine" },
      cells.map((cell) => h("td", cell)),
    ),
  );
  return h("div.scroll", { tabindex: 0 }, h("table", h("thead", head), h("tbody", body)));
}

/** @param {Child} label @param {Child} control */
export const field = (label, control) => h("label.field", h("span", label), control);

/**
 * One of a few values, as a row of chips.
 * @param {string} legend
 * @param {[string, string][]} options Each value with its label.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function chips(legend, options, chosen, choose) {
  const chip = (/** @type {[string, string]} */ [value, label]) => {
    const props = {
      type: "radio",
      name: legend,
      checked: value === chosen,
      onchange: () => choose(value),
    };
    return h("label.chip", { key: value }, h("input", props), h("span", label));
  };
  return h("fieldset", { key: legend }, h("legend", legend), h("div.chips", options.map(chip)));
}

/**
 * @param {string} selector
 * @param {(fields: Record<string, string>) => unknown} submit
 * @param {Child[]} children
 */
export function form(selector, submit, ...children) {
  const onsubmit = (/** @type {SubmitEvent & { target: HTMLFormElement }} */ event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target, event.submitter)];
    submit(Object.fromEntries(fields.map(([name, value]) => [name, `${value}`.trim()])));
  };
  return h(selector, { onsubmit }, children);
}
