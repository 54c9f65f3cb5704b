// Screens are functions from state to blueprints. `render` changes only what differs, so that focus,
// typed text and a tap under way outlive a redraw. Text only ever becomes text nodes.

/**
 * @typedef {Record<string, unknown>} Props Attributes, `on…` handlers, and a `key` in a list.
 * @typedef {Blueprint | Node | string | number | false | null | undefined} Leaf
 * @typedef {Leaf | Children} Child
 * @typedef {{ [Symbol.iterator](): Iterator<Child>; length: number }} Children
 */

const SVG_TAGS = ["svg", "path", "circle", "rect"];

/** What each node was last made from. @type {WeakMap<Node, { id: string, props: Props }>} */
const made = new WeakMap();

class Blueprint {
  /** @param {string} selector @param {Props} props @param {Child[]} children */
  constructor(selector, props, children) {
    this.selector = selector;
    this.props = props;
    this.children = children;
  }
}

/**
 * @param {string} selector A tag and its classes, like `button.primary`.
 * @param {Props | Child} [first] The props, if there are any.
 * @param {Child[]} rest
 */
export function h(selector, first, ...rest) {
  return first?.constructor === Object
    ? new Blueprint(selector, /** @type {Props} */ (first), rest)
    : new Blueprint(selector, {}, [/** @type {Child} */ (first), ...rest]);
}

/** @param {Child} child @returns {(Blueprint | Node | string)[]} */
function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child instanceof Blueprint || child instanceof Node) return [child];
  return child || child === 0 ? [`${child}`] : [];
}

/** @param {Element} parent @param {Child} children */
export function render(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [made.get(node)?.id, node]));
  /** @type {Map<string, number>} */
  const seen = new Map();
  const nodes = flatten(children).map((child) => {
    if (child instanceof Node) return child;
    const kind = typeof child === "string" ? "" : `${child.selector} ${child.props.key}`;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    const id = `${kind} ${seen.get(kind)}`;
    return typeof child === "string"
      ? text(old.get(id), id, child)
      : element(old.get(id), id, child);
  });
  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {Node | undefined} old @param {string} id @param {string} content */
function text(old, id, content) {
  const node = old ?? new Text();
  if (node.nodeValue !== content) node.nodeValue = content;
  made.set(node, { id, props: {} });
  return node;
}

/** @param {Node | undefined} old @param {string} id @param {Blueprint} blueprint */
function element(old, id, { selector, props: given, children }) {
  const [tag, ...classes] = selector.split(".");
  const space = `http://www.w3.org/${SVG_TAGS.includes(tag) ? "2000/svg" : "1999/xhtml"}`;
  const node = old instanceof Element ? old : document.createElementNS(space, tag);
  const before = made.get(node)?.props ?? {};
  /** @type {Props} */
  const props = { ...given, class: [...classes, given.class].filter(Boolean).join(" ") || false };
  made.set(node, { id, props });
  // A `select` takes its value only once it has options.
  render(node, children);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    // A tap checks a radio by itself, even if the choice then comes to nothing.
    if (name === "key" || (value === before[name] && name !== "checked")) continue;
    if (/^(on.*|value|checked)$/.test(name)) Reflect.set(node, name, value);
    else if (value === undefined || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : `${value}`);
  }
  return node;
}

/** A function that draws once, after however many calls in one turn. @param {() => void} draw */
export function batched(draw) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      draw();
    });
  };
}
