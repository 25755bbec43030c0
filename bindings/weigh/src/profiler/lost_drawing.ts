// Warns of a stage that clears what an earlier one drew, when no stage between has it in `reads`.

import { clearedUnread } from "../probe/warnings.js";

export interface Attachment {
  readonly view: unknown;
  readonly resolveTarget?: unknown;
  readonly clears: boolean;
}

export class LostDrawing {
  /** Each case once. */
  readonly warnings = new Set<string>();
  /** The label of the last stage to draw each target. */
  readonly #unread = new Map<unknown, string>();

  beginFrame(): void {
    this.#unread.clear();
  }

  stage(label: string, attachments: readonly Attachment[], reads: readonly unknown[] = []): void {
    for (const view of reads) this.#unread.delete(view);
    for (const { view, resolveTarget, clears } of attachments) {
      const drawer = this.#unread.get(view);
      if (clears && drawer !== undefined) this.warnings.add(clearedUnread(label, drawer));
      // Resolving a view reads it.
      this.#unread.delete(view);
      this.#unread.set(resolveTarget ?? view, label);
    }
  }
}
