import { invalid } from "../checks.js";
import { packPath, type PathSource } from "./path.js";
import type { Scene } from "./scene.js";

/** A path that any number of shapes share, and that is stored and prepared for drawing once. */
export class Geometry {
  readonly scene: Scene;
  #handle: bigint | undefined;

  /** @internal */
  constructor(scene: Scene, path: PathSource) {
    this.scene = scene;
    this.#handle = scene.native.addGeometry([packPath("path", path)]);
  }

  /** @internal */
  get handle(): bigint {
    if (this.#handle === undefined) throw invalid("this geometry has been released");
    return this.#handle;
  }

  /** Changes every shape that uses it. */
  setPath(path: PathSource): void {
    this.scene.native.setGeometryPath(this.handle, [packPath("path", path)]);
    this.scene.changed();
  }

  /** Lets it go with the last shape that uses it. Otherwise it lasts as long as the scene. */
  release(): void {
    this.scene.native.releaseGeometry(this.handle);
    this.#handle = undefined;
  }
}
