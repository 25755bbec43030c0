// What the tests of effects do in a page, with WebGPU and without.

import { Effects, Picture } from "/druse/index.js";

export const SIZE = { width: 32, height: 32 };

export const pixelIn = ({ width, pixels }, x, y) => [...pixels.subarray(4 * (y * width + x), 4 * (y * width + x + 1))];

export function solid(color) {
  return new Picture(32, 32, new Uint8Array(32 * 32 * 4).map((_, index) => color[index % 4]));
}

/** Its top half has the colour, and its bottom half is as `below`. */
export function paint(canvas, color, below = "transparent") {
  const context = canvas.getContext("2d");
  const { width, height } = canvas;
  context.clearRect(0, 0, width, height);
  context.fillStyle = color;
  context.fillRect(0, 0, width, height / 2);
  context.fillStyle = below;
  context.fillRect(0, height / 2, width, height / 2);
  return canvas;
}

export const canvasOf = (size = SIZE) => Object.assign(document.createElement("canvas"), size);

/** The top and the bottom of each kind of source, inverted. Each is red at 40% opacity over nothing. */
export async function invertEveryKind(options) {
  const canvas = paint(canvasOf({ width: 64, height: 48 }), "rgb(255 0 0 / 0.4)");
  const image = Object.assign(new Image(), { src: canvas.toDataURL() });
  const denseImage = Object.assign(new Image(), { srcset: `${canvas.toDataURL()} 2x` });
  await Promise.all([image.decode(), denseImage.decode()]);
  const imageData = canvas.getContext("2d").getImageData(0, 0, 64, 48);
  const sources = {
    canvas,
    image,
    denseImage,
    offscreen: paint(new OffscreenCanvas(32, 32), "rgb(255 0 0 / 0.4)"),
    imageData,
    bitmap: await createImageBitmap(canvas),
    videoFrame: new VideoFrame(imageData.data, { format: "RGBA", codedWidth: 64, codedHeight: 48, timestamp: 0 }),
  };
  const effects = await Effects.create({ ...SIZE, ...options });
  const input = effects.addImage(imageData);
  effects.output = effects.addFilter("invert(1)", input);
  const found = {};
  for (const [kind, source] of Object.entries(sources)) {
    input.set(source);
    source.close?.();
    const picture = await effects.render();
    found[kind] = [pixelIn(picture, 16, 4), pixelIn(picture, 16, 28)];
  }
  effects.dispose();
  return found;
}

/** A `<video>` that has no frame yet. `show()` resolves once it plays one that is white over `color`. */
export function startVideo() {
  const canvas = paint(canvasOf({ width: 64, height: 64 }), "white", "white");
  const video = Object.assign(document.createElement("video"), { muted: true, srcObject: canvas.captureStream() });
  const probe = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  video.show = async (color) => {
    void video.play();
    for (let isShown = false; !isShown; ) {
      paint(canvas, "white", `rgb(${color.join(" ")})`);
      await new Promise(requestAnimationFrame);
      probe.drawImage(video, 32, 56, 1, 1, 0, 0, 1, 1);
      const [red, green, blue, alpha] = probe.getImageData(0, 0, 1, 1).data;
      isShown = alpha === 255 && [red, green, blue].every((value, channel) => Math.abs(value - color[channel]) < 8);
    }
  };
  return video;
}

/** The alpha before the video has a frame, and then the canvas's top and bottom for two of its frames, inverted. */
export async function invertVideo(options) {
  const [video, canvas] = [startVideo(), canvasOf({})];
  const effects = await Effects.create({ ...SIZE, canvas, ...options });
  effects.output = effects.addFilter("invert(1)", effects.addVideo(video));
  effects.draw();
  const shown = () => {
    const context = new OffscreenCanvas(32, 32).getContext("2d");
    context.drawImage(canvas, 0, 0);
    return [4, 28].map((y) => [...context.getImageData(16, y, 1, 1).data]);
  };
  const found = { backend: effects.backend, size: [canvas.width, canvas.height], early: shown()[0] };
  await video.show([255, 0, 0]);
  await effects.finished();
  found.first = shown();
  await video.show([0, 0, 255]);
  globalThis.spy.take();
  found.steady = effects.draw();
  found.calls = globalThis.spy.take();
  found.second = shown();
  effects.dispose();
  return found;
}
