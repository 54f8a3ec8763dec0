
// Saves a chart as an SVG file that stands alone: dark on white, with its title and its key.
const LOOKS = ["fill", "stroke", "stroke-width", "stroke-opacity", "stroke-dasharray", "stroke-linecap",
               "stroke-linejoin", "font-size", "font-weight"];
const LINE = 18;

function addSvg(parent, tag, attributes = {}) {
  const element = parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag));
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

function addDrawing(svg, drawing, x, y) {
  const group = addSvg(svg, "g", {transform: `translate(${x} ${y})`});
  for (const part of drawing.children) group.append(part.cloneNode(true));
}

function compose(svg, figure) {
  const drawing = figure.querySelector(":scope > svg");
  const caption = [...figure.querySelector("figcaption")?.childNodes ?? []].map(node => node.textContent);
  // Small plots share their axes' titles and their key, which stand before them.
  const shared = figure.closest(".many")?.previousElementSibling;
  const titles = new Set([titleAbove(figure), ...caption, shared ? drawing.ariaLabel : ""].filter(Boolean));
  let y = 0;
  for (const title of titles) addSvg(svg, "text", {class: y ? "" : "panel", y: y += LINE}).textContent = title;
  addDrawing(svg, drawing, 0, y += 10);
  y += drawing.viewBox.baseVal.height;
  for (const entry of (shared ?? figure).querySelectorAll("li")) {
    addDrawing(svg, entry.querySelector("svg"), 12, y += LINE);
    addSvg(svg, "text", {x: 26, y: y + 4}).textContent = entry.textContent;
  }
  return [...titles].slice(0, 2).join(" - ");
}

// Drawing programs know no variables or style sheets, so each element gets its looks as attributes.
function saveChart(figure) {
  const stage = document.body.appendChild(Object.assign(document.createElement("div"), {className: "stage"}));
  const svg = addSvg(stage, "svg", {"font-family": "Arial, Helvetica, sans-serif"});
  const name = compose(svg, figure);
  const parts = [...svg.querySelectorAll(":not(g, title)")];
  const looks = parts.map(part => getComputedStyle(part)).map(style => LOOKS.map(look => style.getPropertyValue(look)));
  const box = svg.getBBox();
  const frame = {x: box.x - 12, y: box.y - 12, width: Math.ceil(box.width) + 24, height: Math.ceil(box.height) + 24};
  stage.remove();
  parts.forEach((part, i) => LOOKS.forEach((look, j) => part.setAttribute(look, looks[i][j])));
  for (const image of svg.querySelectorAll("image")) {
    image.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", image.getAttribute("href"));
    image.removeAttribute("href");
    image.setAttribute("style", "image-rendering:pixelated");
  }
  svg.prepend(addSvg(svg, "rect", {...frame, fill: "#fff"}));
  svg.setAttribute("viewBox", Object.values(frame).join(" "));
  for (const side of ["width", "height"]) svg.setAttribute(side, frame[side]);
  const href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], {type: "image/svg+xml"}));
  Object.assign(document.createElement("a"), {href, download: `${name}.svg`}).click();
}

for (const figure of document.querySelectorAll("figure")) addButton(figure, "Save as SVG", () => saveChart(figure));
