import { Fonts, type LoadOptions } from "druse";
import { reasonOf } from "../dom.js";

const FONT_NAME = /\.(ttf|otf|ttc|woff2?)$/i;
const LINK = /(href\s*=\s*["']|url\(\s*["']?)([^"'()#<>]{1,500})/g;

/** The fonts and images that came with a document. They are all that its links can reach. */
export class Attachments {
  readonly #files = new Map<string, File>();
  /** The `@font-face` rules that give the fonts to the browser. */
  readonly #faces = new Map<string, string>();
  #fonts: Fonts | undefined;

  get size(): number {
    return this.#files.size;
  }

  get loadOptions(): LoadOptions {
    return {
      ...(this.#fonts && { fonts: this.#fonts }),
      resolve: (url) => {
        const file = this.#find(url);
        if (!file) throw new Error("the playground fetches nothing (drop the file here)");
        return file;
      },
    };
  }

  /** It gives the reason for each font that cannot be used, and takes the other files all the same. */
  async add(files: readonly File[]): Promise<string[]> {
    const refusals = [];
    for (const file of files) {
      try {
        if (FONT_NAME.test(file.name)) this.#faces.set(file.name, await fontFace(file));
        this.#files.set(file.name, file);
      } catch (error) {
        refusals.push(reasonOf(error));
      }
    }
    if (files.some((file) => this.#faces.has(file.name))) {
      // The last set may be in use by a load, so it is left to the garbage collector.
      this.#fonts = await Fonts.create([...this.#files.values()].filter((file) => this.#faces.has(file.name)));
    }
    return refusals;
  }

  /** The document with its attachments inside it, since an `<img>` follows no link. */
  async embedIn(text: string): Promise<string> {
    if (this.size === 0) return text;
    const linked = new Set(Array.from(text.matchAll(LINK), ([, , url = ""]) => this.#find(url)));
    const urls = new Map<File | undefined, string>();
    for (const file of linked) if (file) urls.set(file, await dataUrl(file));
    const embedded = text.replace(
      LINK,
      (_, before: string, url: string) => before + (urls.get(this.#find(url)) ?? url),
    );
    const end = embedded.lastIndexOf("</");
    if (this.#faces.size === 0 || end < 0) return embedded;
    const style = `<style xmlns="http://www.w3.org/2000/svg">${[...this.#faces.values()].join("")}</style>`;
    return embedded.slice(0, end) + style + embedded.slice(end);
  }

  /** Dropped files have no folders, so a link finds one by its last segment. */
  #find(url: string): File | undefined {
    const name =
      url
        .replace(/[?#].*/s, "")
        .split(/[/\\]/)
        .at(-1) ?? "";
    return this.#files.get(name) ?? [...this.#files.values()].find((file) => encodeURI(file.name) === name);
  }
}

async function fontFace(file: File): Promise<string> {
  const fonts = await Fonts.create([file]);
  // CSS escapes keep the name out of XML's markup too.
  const family = (fonts.families[0] ?? "").replace(
    /[^\w ]/gu,
    (sign) => `\\${(sign.codePointAt(0) ?? 0).toString(16)} `,
  );
  fonts.dispose();
  // A rule must state what the browser would read from an installed font. The file's name usually tells.
  const weight = /bold/i.test(file.name) ? "bold" : "normal";
  const style = /italic|oblique/i.test(file.name) ? "italic" : "normal";
  return `@font-face{font-family:"${family}";font-weight:${weight};font-style:${style};src:url(${await dataUrl(file)})}`;
}

function dataUrl(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => {
      resolve(reader.result as string);
    };
    reader.onerror = () => {
      reject(new Error(`${file.name} cannot be read`));
    };
    reader.readAsDataURL(file);
  });
}
