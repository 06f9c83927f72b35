// Pans, zooms and searches the chart. The rest of the page needs no script.
const view = document.getElementById("view");
if (view) {
  const chart = view.querySelector("svg");
  const cards = [...chart.querySelectorAll(".card")];
  const [search, found] = ["search", "found"].map((id) => document.getElementById(id));
  const { width, height } = chart.viewBox.baseVal;
  const fitting = () => Math.min(1, view.clientWidth / width, view.clientHeight / height);
  let scale = 1;
  let matches = [];

  // The point of the view that is given stays where it is.
  function zoom(wanted, x = view.clientWidth / 2, y = view.clientHeight / 2) {
    const next = Math.min(3, Math.max(fitting(), wanted));
    const margin = Math.max(0, view.clientWidth - width * scale) / 2;
    const [left, top] = [(view.scrollLeft + x - margin) / scale, (view.scrollTop + y) / scale];
    scale = next;
    chart.setAttribute("width", width * scale);
    chart.setAttribute("height", height * scale);
    view.scrollTo(left * scale - x, top * scale - y);
  }

  function show(card) {
    for (const other of cards) other.classList.toggle("is-current", other === card);
    if (!card) return;
    zoom(Math.max(scale, 0.8));
    const [box, frame] = [card, view].map((element) => element.getBoundingClientRect());
    view.scrollBy(box.x + box.width / 2 - frame.x - frame.width / 2, box.y + box.height / 2 - frame.y - frame.height / 2);
  }

  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    matches = wanted ? cards.filter((card) => card.textContent.toLowerCase().includes(wanted)) : [];
    for (const card of cards) card.classList.toggle("is-match", matches.includes(card));
    view.classList.toggle("is-searching", wanted !== "");
    found.value = wanted ? `${matches.length} found` : "";
    show(matches[0]);
  });
  search.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !matches.length) return;
    matches.push(matches.shift());
    show(matches[0]);
  });
  for (const link of document.querySelectorAll("[data-card]")) {
    link.addEventListener("click", () => show(document.getElementById(link.dataset.card)));
  }

  view.addEventListener("pointermove", (event) => {
    if (event.pointerType === "mouse" && event.buttons === 1) view.scrollBy(-event.movementX, -event.movementY);
  });
  view.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    const frame = view.getBoundingClientRect();
    zoom(scale * 0.998 ** event.deltaY, event.clientX - frame.x, event.clientY - frame.y);
  });
  document.getElementById("zoom-in").onclick = () => zoom(scale * 1.3);
  document.getElementById("zoom-out").onclick = () => zoom(scale / 1.3);
  document.getElementById("fit").onclick = () => zoom(0);

  zoom(Math.max(0.7, Math.min(1, view.clientWidth / width)), 0, 0);
  view.scrollTo((view.scrollWidth - view.clientWidth) / 2, 0);
}
