// A task's files on a runner, and their mirror with the owner. Only @piw/remote loads this.

export { type Layout, Mirror } from "./mirrors/mirror.ts";
export type { Outbox } from "./mirrors/outbox.ts";
export type { Inbox, Piece } from "./mirrors/pieces.ts";
export { type Replica, Replicas } from "./mirrors/replicas.ts";
