// Documents that make loading or drawing recurse, each `depth` levels deep.

const nested = (open, inner, close, depth) => open.repeat(depth) + inner + close.repeat(depth);
const chained = (link, depth) =>
  Array.from({ length: depth }, (_, index) => link(`n${index}`, `n${index + 1}`)).join("");

const RECT = '<rect width="9" height="9"/>';
const html = (content) =>
  `<foreignObject width="40" height="20"><div xmlns="http://www.w3.org/1999/xhtml">${content}</div></foreignObject>`;
const math = (content) => html(`<math xmlns="http://www.w3.org/1998/Math/MathML">${content}</math>`);
/** Each element of kind `tag` holds a rectangle whose `property` names the next. */
const resources = (tag, attributes, property) => (depth) => {
  const rect = (id) => `<rect width="9" height="9" stroke="#fff" ${property}="url(#${id})"/>`;
  return chained((id, next) => `<${tag} id="${id}" ${attributes}>${rect(next)}</${tag}>`, depth) + rect("n0");
};

export const DEEP_DRAWINGS = {
  groups: (depth) => nested('<g opacity="0.99">', RECT + RECT, "</g>", depth),
  viewports: (depth) => nested("<svg>", RECT, "</svg>", depth),
  switches: (depth) => nested("<switch>", RECT, "</switch>", depth),
  uses: (depth) => `<defs>${chained((id, next) => `<use id="${id}" href="#${next}"/>`, depth)}</defs><use href="#n0"/>`,
  masks: resources("mask", "", "mask"),
  clips: resources("clipPath", "", "clip-path"),
  patterns: resources("pattern", 'width="1" height="1"', "fill"),
  markers: (depth) => {
    const line = (id) => `<path d="M0 0h1" marker-end="url(#${id})"/>`;
    return chained((id, next) => `<marker id="${id}">${line(next)}</marker>`, depth) + line("n0");
  },
  filters: (depth) =>
    '<filter id="f" x="0" y="0" width="1" height="1"><feOffset/></filter>' +
    nested('<g filter="url(#f)">', RECT, "</g>", depth),
  filterImages: (depth) => {
    const link = (id, next) =>
      `<filter id="f${id}" x="0" y="0" width="1" height="1"><feImage href="#${next}"/></filter>
       <rect id="${id}" width="9" height="9" filter="url(#f${id})"/>`;
    return `<defs>${chained(link, depth)}</defs><use href="#n0"/>`;
  },
  spans: (depth) => `<text y="9">${nested('<tspan opacity="0.99">', "a", "</tspan>", depth)}</text>`,
  blocks: (depth) => html(nested("<div>", "a", "</div>", depth)),
  inlineBlocks: (depth) => html(nested('<span style="display: inline-block">', "a", "</span>", depth)),
  flexBoxes: (depth) => html(nested('<div style="display: flex">', "a", "</div>", depth)),
  tables: (depth) => html(nested('<div style="display: table">', "a", "</div>", depth)),
  fractions: (depth) => math(nested("<mfrac><mn>1</mn>", "<mn>2</mn>", "</mfrac>", depth)),
  calculations: (depth) => `<rect height="9" width="${nested("calc(1px + ", "1px", ")", depth)}"/>`,
  rules: (depth) => `<style>${nested("@media all { :is(", "rect", ") { fill: red } }", depth)}</style>${RECT}`,
  variables: (depth) =>
    `<rect width="9" height="9" style="${chained((id, next) => `--${id}: var(--${next});`, depth)} fill: var(--n0)"/>`,
};
