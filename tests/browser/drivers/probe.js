// What `page.js` puts inside a document, to find elements there and to note its faults.

/** Travels as source, so it can use nothing outside itself but Testing Library. */
export function installProbe() {
  const { queryAllByLabelText, queryAllByRole } = window.TestingLibraryDom;

  const faults = [];
  addEventListener("error", ({ message, error }) => faults.push(`${message}\n${error?.stack}`));
  addEventListener("unhandledrejection", ({ reason }) =>
    faults.push(`${reason}\n${reason?.stack}`),
  );
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    faults.push(`${blockedURI} breaks ${violatedDirective}`),
  );

  // If the page moves between aiming and clicking, the click must not hit something else.
  let aimed;
  const stopStray = (event) => {
    if (!event.isTrusted || !aimed) return;
    if (!aimed.contains(event.target)) {
      event.preventDefault();
      event.stopPropagation();
    }
    aimed = undefined;
  };
  addEventListener("click", stopStray, true);

  /** As in Playwright, a string is any part of the text in any case, unless it is to be exact. */
  function matches(text, wanted, exact) {
    const plain = text.replace(/\s+/g, " ").trim();
    if (wanted instanceof RegExp) return wanted.test(plain);
    return exact ? plain === wanted : plain.toLowerCase().includes(wanted.toLowerCase());
  }

  function isVisible(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
  }

  const inside = (query) => (found, wanted, options) => [
    ...new Set(found.flatMap((root) => [...query(root, wanted, options ?? {})])),
  ];

  /** Each takes the elements found so far, and the arguments of its namesake in Playwright. */
  const steps = {
    locator: inside((root, selector) => root.querySelectorAll(selector)),
    getByRole: inside((root, role, { name = "", exact }) =>
      queryAllByRole(root, role, { name: (text) => matches(text, name, exact) }),
    ),
    getByLabel: inside((root, label, { exact }) =>
      queryAllByLabelText(root, (text) => matches(text, label, exact)),
    ),
    getByText: inside((root, text, { exact }) => {
      const has = (element) => matches(element.textContent, text, exact);
      const isInnermost = (element) => has(element) && ![...element.children].some(has);
      return [...root.querySelectorAll(":not(noscript)")].filter(isInnermost);
    }),
    and(found, other) {
      const others = new Set(find(other));
      return found.filter((element) => others.has(element));
    },
    or(found, other) {
      const either = new Set([...found, ...find(other)]);
      return [...document.querySelectorAll("*")].filter((element) => either.has(element));
    },
    visible: (found) => found.filter(isVisible),
    first: (found) => found.slice(0, 1),
    last: (found) => found.slice(-1),
  };

  const find = (path) =>
    path.reduce((found, [step, ...given]) => steps[step](found, ...given), [document.body]);

  function only(path) {
    const found = find(path);
    if (found.length > 1) throw new Error(`${found.length} elements match ${JSON.stringify(path)}`);
    return found[0];
  }

  function usable(path) {
    const element = only(path);
    return element && isVisible(element) && !element.disabled ? element : undefined;
  }

  window.probe = {
    takeFaults: () => faults.splice(0),
    count: (path) => find(path).length,
    isVisible: (path) => [only(path)].some((element) => element && isVisible(element)),
    attribute: (path, name) => only(path) && { value: only(path).getAttribute(name) },

    /** The middle of an element, if a click there would reach it. */
    aim(path) {
      const element = usable(path);
      for (const block of element ? ["nearest", "center"] : []) {
        element.scrollIntoView({ block, inline: "nearest", behavior: "instant" });
        const { left, top, width, height } = element.getBoundingClientRect();
        const [x, y] = [left + width / 2, top + height / 2].map(Math.round);
        if (element.contains(document.elementFromPoint(x, y))) {
          aimed = element;
          return { x, y };
        }
      }
    },

    /** Makes typing replace what a field holds. A slider takes no typing, so it is set here. */
    startFilling(path, text) {
      const element = usable(path);
      if (!element) return;
      aimed = undefined;
      element.focus();
      if (element.type !== "range") {
        element.select();
        return { needsTyping: true };
      }
      element.value = text;
      for (const type of ["input", "change"])
        element.dispatchEvent(new Event(type, { bubbles: true }));
      return { needsTyping: false };
    },
  };
}
