// Wasted work that either graphics API can see, in the words of src/profile/pass_timers.cc.

export function clearedUnread(clearingPass: string, drawingPass: string): string {
  const drawer = `${drawingPass === clearingPass ? "an earlier " : ""}"${drawingPass}"`;
  return (
    `pass "${clearingPass}" clears a target that ${drawer} drew and nothing has read: ` +
    "load it instead, or drop the earlier pass"
  );
}
