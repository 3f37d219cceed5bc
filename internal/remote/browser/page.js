// The few things that the protocol has no command for. Each runs in the page, on one element.

/** @param {Element} field */
function announce(field) {
  for (const type of ["input", "change"]) {
    field.dispatchEvent(new Event(type, { bubbles: true }));
  }
}

/** @param {HTMLOptionElement} option */
export function chooseOption(option) {
  option.selected = true;
  announce(option.closest("select") ?? option);
}

/**
 * Uses the prototype's setter, which gets past the one that React puts on the element.
 * @param {HTMLInputElement} field
 * @param {string} value
 */
export function setValue(field, value) {
  Reflect.set(HTMLInputElement.prototype, "value", value, field);
  announce(field);
}

/**
 * @param {HTMLElement & {value?: string}} field
 * @returns {string}
 */
export function readValue(field) {
  if (!field.isConnected) {
    throw new Error("the field is gone");
  }
  return String(field.value ?? field.textContent);
}

/** @returns {string} The frame's viewport, as the protocol spells a tab's. */
export function measureFrame() {
  return JSON.stringify({ pageX: scrollX | 0, pageY: scrollY | 0, clientWidth: innerWidth, clientHeight: innerHeight });
}

/** @param {HTMLElement} element */
export function blank(element) {
  element.style.cssText += ";transition: none !important; opacity: 0 !important";
}

/** @returns {Promise<boolean>} Whether there is a page to read, once the tasks that it has queued have run. */
export async function isReady() {
  await new Promise((done) => setTimeout(done, 10));
  return document.readyState !== "loading" && location.href !== "about:blank";
}
