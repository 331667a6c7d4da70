"use strict";
const byId = (id) => document.getElementById(id);

byId("copy").onclick = async () => {
  getSelection().selectAllChildren(byId("command"));
  await navigator.clipboard.writeText(byId("command").textContent);
  byId("copy").textContent = "Copied";
  setTimeout(() => (byId("copy").textContent = "Copy"), 1500);
};

// Rings may overlap, so a click goes to the one whose centre is nearest.
for (const plot of document.querySelectorAll("svg:has(.worst)")) {
  plot.onclick = (event) => {
    if (!event.detail || !event.target.closest(".worst")) return;
    event.preventDefault();
    const distance = (ring) => {
      const box = ring.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - event.x, box.y + box.height / 2 - event.y);
    };
    const rings = [...plot.querySelectorAll(".worst")].sort((a, b) => distance(a) - distance(b));
    location.hash = rings[0].getAttribute("href");
  };
}
