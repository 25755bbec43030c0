export { Content } from "./content.js";
export { init, memoryUse, type MemoryUse } from "./core.js";
export { DruseError, type ErrorCode, type SourceLocation, type Warning } from "./errors.js";
export type { FileSource, PackageFiles } from "./files.js";
export type { Matrix, Point, Rect } from "./geometry.js";
