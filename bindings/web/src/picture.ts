import { bytesOf, integer, invalid, knownKeys } from "./checks.js";
import { encodeJpeg, type EncodeOptions, encodeWebp } from "./codecs.js";
import { core, isCoreLoaded, loadCore } from "./core.js";
import { loadLimits } from "./limits.js";
import { type Bytes, readFile } from "./source.js";
import { whenSupplied } from "./wanted.js";

/** A picture as C++ gives and takes it. */
export interface PictureData {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

/** What `native/picture.cc` binds for this file. */
export interface PictureCore {
  decodePicture(bytes: Uint8Array, mostPixels: number): PictureData;
  encodePng(picture: PictureData): Uint8Array<ArrayBuffer>;
}

/** Pixels in JavaScript's own memory, so there is nothing to dispose of. */
export class Picture {
  readonly width: number;
  readonly height: number;
  /** Red, green, blue and straight alpha in sRGB, in rows from the top. */
  readonly pixels: Uint8Array;

  /** It uses `pixels` as they are, with no copy. An `ImageData`'s `data` will do. */
  constructor(width: number, height: number, pixels: Uint8Array | Uint8ClampedArray) {
    this.width = integer("width", width);
    this.height = integer("height", height);
    this.pixels = bytesOf("pixels", pixels);
    if (this.pixels.length !== width * height * 4) {
      throw invalid(`pixels must be 4 x ${String(width)} x ${String(height)} bytes, not ${String(this.pixels.length)}`);
    }
  }

  /** @internal */
  static from({ width, height, pixels }: PictureData): Picture {
    return new Picture(width, height, pixels);
  }

  /** Reads a PNG, JPEG, WebP, AVIF, GIF or BMP: its first frame, upright, and converted to sRGB. */
  static async decode(
    file: Bytes | Promise<Bytes>,
    options: { limits?: { imagePixels?: number } } = {},
  ): Promise<Picture> {
    knownKeys("options", options, ["limits"]);
    const { imagePixels } = loadLimits(options.limits);
    const [{ bytes }, module] = await Promise.all([readFile("file", file), loadCore()]);
    return Picture.from(await whenSupplied(() => module.decodePicture(bytes, imagePixels)));
  }

  async toPng(): Promise<Uint8Array<ArrayBuffer>> {
    if (isCoreLoaded()) return core().encodePng(this.#data());
    const copy = { ...this.#data(), pixels: this.pixels.slice() }; // The caller may change them meanwhile.
    return (await loadCore()).encodePng(copy);
  }

  /** It has no alpha, so the picture is put on white. */
  async toJpeg(options: EncodeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return encodeJpeg(this.#data(), options);
  }

  async toWebp(options: EncodeOptions = {}): Promise<Uint8Array<ArrayBuffer>> {
    return encodeWebp(this.#data(), options);
  }

  /** For a canvas's `putImageData()`. The two share their pixels. */
  toImageData(): ImageData {
    const { buffer, byteOffset, length } = this.pixels;
    return new ImageData(new Uint8ClampedArray(buffer as ArrayBuffer, byteOffset, length), this.width, this.height);
  }

  #data(): PictureData {
    const { width, height, pixels } = this;
    if (pixels.length === 0) throw invalid("the picture has no pixels: their buffer has been transferred");
    return { width, height, pixels };
  }
}
