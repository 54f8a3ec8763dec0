// Sorts a table by the column whose heading is pressed. Cells without a value go last in both directions.
const names = new Intl.Collator(undefined, {numeric: true});

// Text that starts with a number, such as a range, a bound or a class, goes by that number first.
function sortKey(cell) {
  const text = cell.textContent;
  const number = cell.dataset.value ?? cell.dataset.low ?? text.match(/^[<>]?(-?\d*\.?\d+(e[-+]?\d+)?)/)?.[1];
  return {text, number: Number(number), blank: text === "" || text === "-"};
}

const byKey = (a, b) => isNaN(a.number) - isNaN(b.number) || a.number - b.number || names.compare(a.text, b.text);

for (const button of document.querySelectorAll("th button")) {
  button.addEventListener("click", () => {
    const heading = button.parentElement;
    const table = heading.closest(".table");
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    // Those after the first are the panels for paper.
    const bodies = [...table.querySelectorAll("tbody")];
    const keys = [...bodies[0].rows].map((row, place) => ({place, ...sortKey(row.cells[button.value])}));
    keys.sort((a, b) => a.blank - b.blank || sign * byKey(a, b));
    for (const body of bodies) {
      const rows = [...body.rows];
      for (const {place} of keys) body.append(rows[place]);
    }
  });
}

function addButton(parent, text, action) {
  const button = Object.assign(document.createElement("button"), {className: "tool", textContent: text});
  button.addEventListener("click", () => action(button));
  parent.append(button);
}

const titleAbove = element => (element.closest("section").querySelector("h2") ?? document.querySelector("h1")).textContent;
