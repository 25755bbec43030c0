// Chooses among a picture's heat maps, and reads out their figures. All else on the page works without it.
for (const figure of document.querySelectorAll("figure")) {
  const picture = figure.querySelector(".picture");
  const overlays = [...figure.querySelectorAll(".heat")];
  const values = overlays.map((overlay) => overlay.dataset.values.trim().split(" "));

  figure.addEventListener("change", ({ target }) => {
    for (const parts of [overlays, figure.querySelectorAll(".scale")]) {
      parts.forEach((part, index) => part.classList.toggle("chosen", index === Number(target.value)));
    }
  });

  const readOut = ({ clientX, clientY }) => {
    const box = picture.getBoundingClientRect();
    const share = (offset, length) => Math.min(Math.max(offset / length, 0), 0.9999);
    const [x, y] = [share(clientX - box.left, box.width), share(clientY - box.top, box.height)];
    const figures = overlays.map(({ viewBox, dataset }, index) => {
      const [column, row] = [Math.floor(x * viewBox.baseVal.width), Math.floor(y * viewBox.baseVal.height)];
      return `${values[index][row * dataset.columns + column] ?? 0} ${dataset.unit}`;
    });
    const place = `${Math.floor(x * picture.dataset.width)}, ${Math.floor(y * picture.dataset.height)} px`;
    figure.querySelector("figcaption").textContent = `The cell at ${place}: ${figures.join(", ")}.`;
  };
  picture.addEventListener("pointermove", readOut);
  picture.addEventListener("pointerdown", readOut);
}
