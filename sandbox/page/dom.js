// Building elements without parsing any text as HTML, and changing them in place.

const HANDLERS = ["onclick", "onchange", "oninput", "onkeydown", "onsubmit"];

export const $ = (selector, within = document) => within.querySelector(selector);

/** h("a.link", {href}, "text"): a tag with classes, optional attributes, then children. */
export function h(tagAndClasses, ...children) {
  const [tag, ...classes] = tagAndClasses.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : value);
    }
  }
  element.append(...children.flat(Infinity).filter(Boolean));
  return element;
}

/**
 * Give an element these children, keeping every node that can stay, so that focus, selection and
 * typed text survive. A handler may end up on the kept node: it must use event.currentTarget.
 */
export function patch(parent, ...children) {
  morphChildren(parent, h("div", children));
}

/** Make `kept` look and act like `fresh`. */
export function morph(kept, fresh) {
  if (kept instanceof Text) return retype(kept, fresh.data);
  for (const name of kept.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) kept.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (kept.getAttribute(name) !== value) kept.setAttribute(name, value);
  }
  for (const name of HANDLERS) kept[name] = fresh[name];
  const [picked, wanted] = [kept.selectedOptions?.[0], fresh.value];
  morphChildren(kept, fresh);
  // Moving options from one select to another changes which of them is selected.
  if (picked && !kept.multiple) kept.value = kept.contains(picked) ? picked.value : wanted;
  return kept;
}

/** Put exactly these nodes in this order, moving none that is already in place. */
export function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.childNodes]) if (!wanted.has(child)) child.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

function morphChildren(kept, fresh) {
  const spare = [...kept.childNodes];
  const nodes = [...fresh.childNodes].map((child) => {
    const index = spare.findIndex((old) => identity(old) === identity(child));
    return index < 0 ? child : morph(spare.splice(index, 1)[0], child);
  });
  arrange(kept, nodes);
}

const identity = (node) => `${node.nodeName} ${node.className} ${node.dataset?.key}`;

// Replacing only the part that differs keeps a selection in text that is still growing.
function retype(node, text) {
  const old = node.data;
  if (old === text) return node;
  let same = 0;
  while (same < old.length && old[same] === text[same]) same++;
  node.replaceData(same, old.length - same, text.slice(same));
  return node;
}
