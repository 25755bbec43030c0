import { pauseForCollector } from "../ballast.js";
import { invalid } from "../checks.js";
import { loadCore } from "../core.js";
import { nativeFontsOf } from "../fonts.js";
import { asReadError, isPromise, nameOf, readSource, type Source } from "../source.js";
import { whenSupplied } from "../wanted.js";
import { Drawing } from "./drawing.js";
import { Links } from "./links.js";
import { type LoadOptions, loadOptions } from "./load_options.js";

const NAME_OR_URL = /^(?:[^<\n]+\.svgz?$|(?:https?|file|blob|data):)/i;

/** Reads SVG. Bytes may be compressed with gzip, and in any encoding that XML can declare. */
export async function parse(source: Source | Promise<Source>, options: LoadOptions = {}): Promise<Drawing> {
  const loading = loadCore();
  loading.catch(() => undefined); // It is awaited below, unless the source fails first.
  const unreadable = (error: unknown) => {
    throw asReadError(error, options.name ?? "");
  };
  const given = isPromise(source) ? await source.then(undefined, unreadable) : source;
  if (typeof given === "string" && NAME_OR_URL.test(given)) {
    throw invalid("parse() takes the markup or the file itself, not its name (read or fetch() it first)");
  }
  const checked = loadOptions(options);
  const name = checked.name ?? nameOf(given) ?? "<memory>";
  const links = new Links(checked.resolve, checked.limits, name);
  const bytes = await readSource("source", given, (count) => {
    links.spend("bytes", count);
  }).catch((error: unknown) => {
    throw asReadError(error, name);
  });
  const module = await loading;
  await pauseForCollector();

  // Each round starts from the bytes, so the last one's limits and warnings are those of a single load.
  let { timeout } = checked;
  const attempt = () => {
    const start = performance.now();
    const native = module.parseDrawing(bytes, { ...checked, name, timeout }, nativeFontsOf(checked.fonts));
    if (timeout !== undefined) timeout = Math.max(0, timeout - Math.round(performance.now() - start) / 1000);
    return native;
  };
  const native = await whenSupplied(
    () => links.serve(attempt),
    (incomplete) => {
      incomplete.delete();
    },
    name,
  );
  links.settle();
  return new Drawing(native, links, name, bytes.length);
}
