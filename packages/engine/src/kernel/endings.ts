import type { JsonObject, JsonValue } from "../model/json.ts";
import type { PilotRecord } from "../model/pilot.ts";
import type { RunReason, RunStatus } from "../model/run-view.ts";
import { QUESTION } from "../model/steering.ts";

export interface Ending {
	status: Exclude<RunStatus, "running">;
	reason?: RunReason;
	finalOutput?: JsonValue;
	waitingOn?: JsonObject;
	pilot?: PilotRecord;
}

export type ControlAction = "pause" | "stop" | "cancel" | "park";

interface Control {
	ending: Ending;
	/** The stored statuses that it applies to. */
	from: readonly RunStatus[];
}

export const CONTROLS: Readonly<Record<ControlAction, Control>> = {
	pause: {
		ending: { status: "paused", reason: { code: "requested", message: "Paused on request." } },
		from: ["running", "paused", "interrupted"],
	},
	stop: {
		ending: { status: "interrupted", reason: { code: "stopped", message: "Stopped on request." } },
		from: ["running", "paused", "blocked", "interrupted"],
	},
	cancel: {
		ending: {
			status: "cancelled",
			reason: { code: "cancelled", message: "Cancelled on request." },
		},
		from: ["running", "paused", "waiting", "blocked", "interrupted", "failed", "timed_out"],
	},
	park: {
		ending: {
			status: "interrupted",
			reason: { code: "parked", message: "Parked when the program that ran it closed." },
		},
		from: ["running"],
	},
};

/** A nested run is parked by any ending of its parent that is not aimed at it. */
export function inherited({ status, reason }: { status: RunStatus; reason?: RunReason }): Ending {
	if (status === "cancelled") return { status, reason };
	if (reason?.code === QUESTION) return { status: "blocked", reason };
	const parked = { code: "parked", message: "The run that it is nested in stopped." };
	return { status: "interrupted", reason: reason?.code === "stopped" ? reason : parked };
}
