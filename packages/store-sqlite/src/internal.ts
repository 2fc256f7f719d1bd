// What piw's own packages share, the public names included. It may change in any release.

export { type Claim, claimLost, thisProcess } from "./claims.ts";
export { IN_MEMORY } from "./connection.ts";
export { isWritable } from "./copies.ts";
export type { Draft, Drafts } from "./drafts.ts";
export { StoreError, type StoreErrorCode } from "./errors.ts";
export { identify, isClaimed, stateOf } from "./liveness.ts";
export { moveStore } from "./move.ts";
export type {
	QueuedResource,
	ResourceEffectRow,
	ResourceHostRow,
	ResourceRow,
	ResourceRunRow,
	ResourceTables,
} from "./resources.ts";
export type {
	AttemptRow,
	Changes,
	CurrentUpdateRow,
	EventRow,
	NewOutboxRow,
	NewTurnRow,
	NewUpdateRow,
	OutboxRow,
	RunHead,
	RunIdentity,
	RunRow,
	TaskRow,
	TaskSampleRow,
	TaskStateRow,
	TurnRow,
	UpdateRow,
} from "./rows.ts";
export type { StallCause } from "./stalls.ts";
export { Store } from "./store.ts";
