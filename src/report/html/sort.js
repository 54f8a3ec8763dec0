// Sorts a table by the column whose heading is pressed. Cells without a value go last in both directions.
const names = new Intl.Collator(undefined, {numeric: true});
const keyOf = cell => "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent;
const isBlank = key => key === "" || key === "-";

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const table = heading.closest("table");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].map(row => [keyOf(row.cells[heading.cellIndex]), row]);
    rows.sort(([a], [b]) => isBlank(a) - isBlank(b) ||
                            sign * (typeof a === "number" ? a - b : names.compare(a, b)));
    for (const [, row] of rows) table.tBodies[0].append(row);
  });
}
