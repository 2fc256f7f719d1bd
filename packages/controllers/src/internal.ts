// What piw's own packages share. It may change in any release.

export {
	REVIEW_COMMITS,
	reviewCommitsController,
	reviewRequest,
} from "./bundled/review-commits.ts";
export {
	SCHEDULE,
	type ScheduleSpec,
	type ScheduleView,
	scheduleController,
	scheduleViewOf,
} from "./bundled/schedule.ts";
export { timeZoneOf } from "./bundled/timing.ts";
export type { Launcher } from "./hosting/child-runs.ts";
export { ControllerHost } from "./hosting/host.ts";
export { type LoadedController, loadController, type Port } from "./model/context.ts";
export type { Terms } from "./model/day-budget.ts";
export { applyResource, deleteResource, type Shelf, wakeResource } from "./store/resources.ts";
export {
	detailOf,
	type Hosting,
	hostingOf,
	type ResourceDetail,
	type ResourceRun,
	type ResourceView,
	viewOf,
} from "./store/view.ts";
