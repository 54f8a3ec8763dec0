
// Puts a table on the clipboard without the page's looks: as HTML for a word processor, and with tabs for the rest.

// A no-break space keeps a spreadsheet from taking a name for a formula, or for the start of a quoted cell.
function copiedText(cell) {
  const isName = cell.matches("th, .text") && isNaN(cell.textContent);
  return (isName && /^\s*[=+\-@"]/.test(cell.textContent) ? "\u00a0" : "") + cell.textContent;
}

// One heading for each column, as tabs cannot span. Those of a matrix name both axes in the corner.
function flatHeadings(table) {
  const [top, below] = table.tHead.rows;
  const grouped = [...below?.cells ?? []].map(copiedText);
  const axis = table.matches(".matrix") ? top.cells[1] : null;
  const headings = [...top.cells].flatMap(cell => {
    if (!cell.matches(".group")) return copiedText(cell);
    return grouped.splice(0, cell.colSpan).map(title => cell === axis ? title : `${copiedText(cell)}: ${title}`);
  });
  if (axis) headings[0] += ` \\ ${axis.textContent}`;
  return headings;
}

function asTabs(table, rows) {
  const lines = rows.filter(row => !row.closest("thead")).map(row => [...row.cells].map(copiedText));
  if (table.tHead) lines.unshift(flatHeadings(table));
  return lines.map(line => line.join("\t") + "\n").join("");
}

function asHtml(table, rows) {
  const plain = document.createElement("table");
  plain.setAttribute("border", "1");
  plain.setAttribute("style", "border-collapse:collapse");
  plain.createCaption().textContent = titleAbove(table);
  for (const row of rows) {
    const inHead = row.closest("thead");
    const copy = (inHead ? plain.createTHead() : plain.tBodies[0] ?? plain.createTBody()).insertRow();
    for (const cell of row.cells) {
      const own = copy.appendChild(document.createElement(inHead ? "th" : "td"));
      own.textContent = copiedText(cell);
      own.align = cell.matches(".group") ? "center" : cell.matches(".text") ? "left" : "right";
      for (const span of ["colSpan", "rowSpan"]) if (cell[span] > 1) own[span] = cell[span];
    }
  }
  return '<meta charset="utf-8">' + plain.outerHTML;
}

// It also serves a selection by hand that reaches from the headings into the rows.
document.addEventListener("copy", event => {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const table = range?.commonAncestorContainer.closest?.(".table")?.querySelector("table");
  if (!table || !range.intersectsNode(table.tHead ?? table.rows[0])) return;
  const rows = [...table.rows].filter(row => row.closest("thead") || range.intersectsNode(row));
  if (rows.length < 2 || rows.at(-1).closest("thead")) return;
  event.clipboardData.setData("text/plain", asTabs(table, rows));
  event.clipboardData.setData("text/html", asHtml(table, rows));
  event.preventDefault();
});

for (const table of document.querySelectorAll(".table")) {
  addButton(table, "Copy table", button => {
    getSelection().selectAllChildren(table.querySelector("table"));
    // Unlike navigator.clipboard, this needs no permission, which a notebook's frame would not get.
    const copied = document.execCommand("copy");
    if (copied) getSelection().removeAllRanges();
    button.textContent = copied ? "Copied" : "Press Ctrl+C";
    setTimeout(() => button.textContent = "Copy table", 2000);
  });
}
