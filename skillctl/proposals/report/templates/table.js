const table = document.getElementById("skills");
const filter = document.getElementById("filter");
const rows = [...table.tBodies[0].rows];
const texts = new Map(rows.map((row) => [row, [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase()]));

filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase().split(/\s+/);
  for (const row of rows) row.hidden = !words.every((word) => texts.get(row).includes(word));
  document.getElementById("shown").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
});

document.addEventListener("click", (event) => {
  const link = event.target.closest(".concern a");
  if (!link) return;
  const row = document.querySelector(link.getAttribute("href"));
  row.hidden = false;
  row.querySelector("details").open = true;
});

table.tHead.addEventListener("click", (event) => {
  const header = event.target.closest("th");
  const isNumber = header.classList.contains("number");
  const descending = header.ariaSort ? header.ariaSort === "ascending" : isNumber;
  for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
  header.ariaSort = descending ? "descending" : "ascending";

  const valueOf = (row) => {
    const cell = row.cells[header.cellIndex];
    const text = (cell.querySelector("summary") ?? cell).textContent.trim();
    return isNumber ? Number(text.match(/[\d,]+/)?.[0].replaceAll(",", "") ?? -1) : text;
  };
  const keyed = rows.map((row) => [valueOf(row), row]);
  keyed.sort(([a], [b]) => ((a > b) - (a < b)) * (descending ? -1 : 1));
  table.tBodies[0].replaceChildren(...keyed.map(([, row]) => row));
});
