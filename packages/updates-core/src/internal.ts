// What piw's own packages share, the public names included. It may change in any release.

export {
	validateWorkflowUpdate,
	type WorkflowUpdateInput,
	type WorkflowUpdateReceipt,
	type WorkflowUpdateRecord,
} from "./envelope.ts";
export { WorkflowUpdateError, type WorkflowUpdateErrorCode } from "./errors.ts";
export type { ProgressConfidence, ProgressEstimate } from "./estimate.ts";
export { formatProgressLine, formatProgressReport } from "./format.ts";
export { formatCount, formatRemaining, formatRemainingRange } from "./format-quantity.ts";
export { assertJson } from "./json.ts";
export { UPDATE_LIMITS } from "./limits.ts";
export { checkOptions } from "./options.ts";
export {
	PROGRESS_SCHEMA,
	type ProgressData,
	type ProgressStatus,
	validateProgressData,
} from "./progress-data.ts";
export { createUpdateProjection, type UpdateProjection } from "./projection.ts";
export type { ProgressSample } from "./sample.ts";
export {
	createProgressSampler,
	type ProgressSampler,
	type ProgressSamplerState,
} from "./sampler.ts";
export { createTokenBucket, type TokenBucket } from "./token-bucket.ts";
export {
	createProgressTracker,
	estimateProgress,
	type ProgressTracker,
	type ProgressTrackerState,
} from "./tracker.ts";
export {
	type ProgressTrack,
	prioritizeProgressEstimates,
	progressRecordsFromTrace,
	progressTracksFromRecords,
} from "./tracks.ts";
