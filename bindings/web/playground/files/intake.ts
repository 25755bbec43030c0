import { attempt, byId, onClick } from "../dom.js";
import { readSvgText } from "./svg_text.js";

export interface SvgFile {
  readonly name: string;
  readonly text: string;
}

/** Files given together: a document, if there is one among them, and what it may link to. */
export interface Delivery {
  readonly document: SvgFile | undefined;
  readonly others: readonly File[];
}

const ATTACHMENT_NAME = /\.(ttf|otf|ttc|woff2?|png|jpe?g|gif|webp|avif|bmp|css)$/i;

/** Takes files that are picked, dropped or pasted, and SVG that is pasted as text. */
export function acceptFiles(receive: (delivery: Promise<Delivery>) => Promise<void>): void {
  const take = (files: Iterable<File>) => {
    attempt(() => receive(sort([...files])));
  };

  const picker = byId("picker", HTMLInputElement);
  onClick("open", picker.click.bind(picker));
  picker.addEventListener("change", () => {
    if (picker.files?.length) take(picker.files);
    picker.value = "";
  });

  const hint = byId("drop");
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    hint.hidden = false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) hint.hidden = true;
  });
  addEventListener("drop", (event) => {
    hint.hidden = true;
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    take(event.dataTransfer.files);
  });

  addEventListener("paste", (event) => {
    const clipboard = event.clipboardData;
    if (!clipboard || event.defaultPrevented) return;
    const text = clipboard.getData("text/plain");
    const isSvg = /<svg[\s>]/.test(text);
    if (isSvg && event.target instanceof HTMLTextAreaElement) return;
    if (isSvg) take([new File([text.trimStart()], "pasted.svg")]);
    else if (clipboard.files.length > 0) take(clipboard.files);
    else return;
    event.preventDefault();
  });
}

/** Of several SVG files, the document is the first that no other names. */
async function sort(files: readonly File[]): Promise<Delivery> {
  const named = files.filter((file) => /\.svgz?$/i.test(file.name));
  const candidates = named.length > 0 ? named : files.filter((file) => !ATTACHMENT_NAME.test(file.name));
  const documents = await Promise.all(
    candidates.map(async (file) => ({ name: file.name, text: await readSvgText(file) })),
  );
  const isLinked = (one: SvgFile) => documents.some((other) => other !== one && other.text.includes(one.name));
  const document = documents.find((one) => !isLinked(one)) ?? documents[0];
  return { document, others: files.filter((file) => file.name !== document?.name) };
}
