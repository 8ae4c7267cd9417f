const samples = JSON.parse(document.getElementById("samples").textContent);
const model = document.getElementById("model");
const slider = document.getElementById("eps");
const bytes = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

function tile(sample, at) {
  const eps = sample.eps[at];
  const signs = bytes(sample.signs);
  const image = new ImageData(28, 28);
  bytes(sample.pixels).forEach((level, i) => {
    // The examples are not clipped, so black is -eps and white is 1 + eps.
    const grey = (255 * (level / 255 + eps * signs[i])) / (1 + 2 * eps);
    image.data.set([grey, grey, grey, 255], 4 * i);
  });
  const canvas = Object.assign(document.createElement("canvas"), { width: 28, height: 28 });
  canvas.getContext("2d").putImageData(image, 0, 0);
  const wrong = sample.predictions[at] !== sample.label;
  const box = Object.assign(document.createElement("div"), { className: wrong ? "wrong" : "" });
  const mark = wrong ? "\u2715" : "\u2713";
  box.append(canvas, `${mark} ${sample.predictions[at]}, ${sample.confidences[at].toFixed(0)}%`);
  return box;
}

function draw() {
  const shown = samples.filter((sample) => sample.model === model.value);
  document.getElementById("eps-value").textContent = shown[0].eps[slider.value];
  document.getElementById("digits").replaceChildren(...shown.map((s) => tile(s, slider.value)));
}

for (const name of new Set(samples.map((sample) => sample.model))) {
  model.add(new Option(name, name, false, name === "maxout"));
}
slider.max = samples[0].eps.length - 1;
slider.value = Math.max(samples[0].eps.indexOf(0.25), 0);
model.oninput = slider.oninput = draw;
draw();
