export const byId = (id) => document.getElementById(id);

/** A new element. Strings among the children become text, never markup. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves equal text alone, which a screen reader would otherwise read out again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}
