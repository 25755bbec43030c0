// Wasted work that either graphics API can see, in the words of src/profile/pass_timers.cc.

export function clearedUnread(clearingPass: string, drawingPass: string): string {
  return (
    `pass "${clearingPass}" clears a target that "${drawingPass}" drew and nothing has read: ` +
    "load it instead, or drop the earlier pass"
  );
}
