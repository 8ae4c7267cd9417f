// Each slider shows the same digits in a strip for every net, under a strip of the originals.
const SIDE = 28;
const STARTING_EPS = 0.1;
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function digit(sample, eps) {
  const signs = bytes(sample.signs); // These are 0, 1 and 2 for -1, 0 and +1.
  const image = new ImageData(SIDE, SIDE);
  bytes(sample.pixels).forEach((level, i) => {
    // The examples are not clipped, so black is -eps and white is 1 + eps.
    const grey = (255 * (level / 255 + eps * signs[i])) / (1 + 2 * eps);
    image.data.set([grey, grey, grey, 255], 4 * i);
  });
  const canvas = element("canvas", { width: SIDE, height: SIDE });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return canvas;
}

function tile(sample, eps, className, ...texts) {
  const box = element("div", { className });
  box.append(digit(sample, eps), ...texts.map((textContent) => element("span", { textContent })));
  return box;
}

function strip(title, tiles) {
  const row = element("div", { className: "strip" });
  row.append(element("p", { textContent: title }), ...tiles);
  return row;
}

function setUpSlider(figure) {
  const { samples, names } = JSON.parse(figure.querySelector("script").textContent);
  const input = figure.querySelector("input");
  const sizes = samples[0].eps;
  const of = (model) => samples.filter((sample) => sample.model === model);

  function draw() {
    const at = input.valueAsNumber;
    const isWrong = (sample) => sample.predictions[at] !== sample.label;
    const attacked = (sample) => {
      const [className, mark] = isWrong(sample) ? ["wrong", "\u2715"] : ["right", "\u2713"];
      const confidence = `${sample.confidences[at].toFixed(0)}%`;
      return tile(sample, sizes[at], className, `${mark}${sample.predictions[at]}`, confidence);
    };
    const originals = of(names[0][0]).map((sample) => tile(sample, 0, "", sample.label));
    const nets = names.map(([model, name]) => {
      const wrong = `${of(model).filter(isWrong).length} of ${of(model).length} wrong`;
      return strip(`${name}: ${wrong}`, of(model).map(attacked));
    });
    figure.querySelector(".strips").replaceChildren(strip("The originals", originals), ...nets);
    const reading = `eps ${Number(sizes[at].toPrecision(3))}`;
    input.setAttribute("aria-valuetext", reading);
    figure.querySelector("output").textContent = reading;
  }

  input.max = sizes.length - 1;
  input.value = Math.max(sizes.findLastIndex((eps) => eps <= STARTING_EPS), 0);
  input.addEventListener("input", draw);
  // A browser may put back the slider's place after Back, and sends no input event when it does.
  addEventListener("pageshow", draw);
  draw();
}

document.querySelectorAll(".slider").forEach(setUpSlider);
