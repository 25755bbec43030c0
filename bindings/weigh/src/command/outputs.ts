// The files that are written: refused early if they cannot be, never over an input, and never by halves.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";

import type { Arguments } from "./arguments.js";
import { reasonOf, UsageError } from "./console.js";
import { mediaTypeOf } from "./media_types.js";

const statusOf = (file: string) => fs.statSync(file, { throwIfNoEntry: false });

/** Unlike realpath, it follows a link to a file that does not exist yet. */
function linkTarget(file: string): string {
  if (statusOf(file)) return fs.realpathSync(file);
  const folder = fs.realpathSync(dirname(file));
  const isLink = fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  return isLink ? linkTarget(resolve(folder, fs.readlinkSync(file))) : join(folder, basename(file));
}

/** Equal for all names and links of one file. */
function identityOf(file: string): string {
  if (!fs.existsSync(file)) return resolve(file);
  const { dev, ino } = fs.statSync(file, { bigint: true });
  return `${String(dev)}:${String(ino)}`;
}

function cannotWrite(file: string, error: unknown): string {
  return `${file}: cannot write the file: ${reasonOf(error)}`;
}

/** Returns where its bytes will go. */
function checkWritable(file: string): string {
  try {
    const old = statusOf(file);
    if (old?.isDirectory() || file.endsWith("/")) throw new Error("it is a folder");
    if (old && !old.isFile()) return file;
    // Root may write to any file, so the mode is asked as well as the kernel.
    if (old && !(old.mode & fs.constants.S_IWUSR)) throw new Error("it is read-only");
    if (old) fs.accessSync(file, fs.constants.W_OK);
    const target = linkTarget(file);
    fs.accessSync(dirname(target), fs.constants.W_OK);
    return target;
  } catch (error) {
    throw new UsageError(cannotWrite(file, error));
  }
}

export function checkOutputs({ html, trace }: Arguments, inputs: Iterable<string>): void {
  const taken = new Set<string>();
  for (const [file, extension] of [[html, ".html"] as const, [trace, ".json"] as const]) {
    if (file === undefined) continue;
    if (file === "-") throw new UsageError("--html and --trace need a file's name");
    const identity = identityOf(checkWritable(file));
    const input = [...inputs].find((each) => identityOf(each) === identity);
    if (input !== undefined) throw new UsageError(`${file}: it would replace the input ${input} (choose another name)`);
    if (taken.has(identity)) throw new UsageError("--html and --trace name the same file");
    taken.add(identity);
    const type = mediaTypeOf(file);
    if (type && type !== mediaTypeOf(`own${extension}`)) {
      throw new UsageError(`${file}: its name says another format (name it ${extension})`);
    }
  }
}

/** Writes under a temporary name and renames, so a failure leaves an older file whole. */
export function save(file: string, contents: string): void {
  let temporary: string | undefined;
  try {
    const old = statusOf(file);
    if (old && !old.isFile()) {
      fs.writeFileSync(file, contents);
      return;
    }
    const target = linkTarget(file);
    temporary = join(dirname(target), `.druse-${randomUUID()}.tmp`);
    // The old file may be private, so its successor starts so.
    fs.writeFileSync(temporary, contents, { flag: "wx", mode: old ? 0o600 : 0o666 });
    if (old) fs.chmodSync(temporary, old.mode);
    fs.renameSync(temporary, target);
  } catch (cause) {
    if (temporary) fs.rmSync(temporary, { force: true });
    throw new Error(cannotWrite(file, cause), { cause });
  }
}
