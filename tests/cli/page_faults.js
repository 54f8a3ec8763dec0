// What a reader would find wrong with the page as it is laid out now. Gives a list of complaints.
const [leastPixels, onPaper] = arguments;
const faults = new Set();
const shown = element => element.getClientRects().length > 0;
const all = selector => [...document.querySelectorAll(selector)].filter(shown);
const pageWidth = document.documentElement.clientWidth;

if (document.documentElement.scrollWidth > pageWidth) faults.add("the page is too wide");
for (const element of all(onPaper ? "table, figure > svg" : "figure > svg")) {
  if (element.getBoundingClientRect().right > pageWidth + 1) faults.add(`cut off: ${element.textContent.slice(0, 60)}`);
}

// Labels lie within their chart, and apart.
for (const svg of all("figure > svg")) {
  const frame = svg.getBoundingClientRect();
  const labels = [...svg.querySelectorAll("text")].filter(text => text.textContent).map(text => [text.textContent, text.getBoundingClientRect()]);
  labels.forEach(([text, box], i) => {
    if (box.left < frame.left - 1 || box.right > frame.right + 1) faults.add(`outside its chart: ${text}`);
    for (const [other, its] of labels.slice(0, i)) {
      const across = Math.min(box.right, its.right) - Math.max(box.left, its.left);
      const down = Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top);
      if (across > 1 && down > 4) faults.add(`overlap: ${text}, ${other}`);
    }
  });
}

const channels = colour => [...colour.match(/[\d.]+/g).map(Number), 1].slice(0, 4);
function groundOf(element) {
  if (!element) return [255, 255, 255];
  const [red, green, blue, alpha] = channels(getComputedStyle(element).backgroundColor);
  const below = alpha < 1 ? groundOf(element.parentElement) : [0, 0, 0];
  return [red, green, blue].map((own, i) => alpha * own + (1 - alpha) * below[i]);
}
const luminance = colour => [0.2126, 0.7152, 0.0722].reduce((sum, weight, i) => sum + weight * (colour[i] / 255) ** 2.2, 0.05);

// All text is large enough, stands out from its ground, and has its words in one piece.
const seen = new Set();
const walker = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
for (let node; (node = walker.nextNode()); ) {
  const element = node.parentElement;
  const kind = [element.tagName, element.getAttribute("class"), element.getAttribute("style"), node.data].join();
  if (seen.has(kind) || !shown(element)) continue;
  seen.add(kind);
  const style = getComputedStyle(element);
  const inChart = element instanceof SVGElement;
  const scale = inChart ? Math.hypot(element.getScreenCTM().a, element.getScreenCTM().b) : 1;
  if (parseFloat(style.fontSize) * scale < leastPixels) faults.add(`too small: ${node.data}`);
  const [ink, ground] = [channels(inChart ? style.fill : style.color), groundOf(element)].map(luminance);
  if (Math.max(ink / ground, ground / ink) < 4.5) faults.add(`too faint: ${node.data}`);
  if (element.closest("p, pre, h1")) continue;
  for (const word of node.data.matchAll(element.closest("table") ? /\p{L}[\p{L}-]+/gu : /\p{L}{2,}/gu)) {
    const range = new Range();
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    if (range.getClientRects().length > 1) faults.add(`broken: ${word[0]}`);
  }
}

// Paper has every cell that the screen has, in its row.
for (const table of onPaper ? all(".wide") : []) {
  const cells = (tables, row) => tables.flatMap(each => [...each.querySelectorAll(":is(tbody, tfoot) tr")[row].querySelectorAll("td")]).map(cell => cell.textContent).join();
  const tables = [...table.querySelectorAll("table")];
  tables[0].querySelectorAll(":is(tbody, tfoot) tr").forEach((_, row) => {
    if (cells([tables[0]], row) !== cells(tables.filter(shown), row)) faults.add("paper lacks cells");
  });
}
return [...faults].slice(0, 10);
