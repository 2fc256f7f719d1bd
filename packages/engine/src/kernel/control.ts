import type { RunStatus } from "../view/run-view.ts";
import type { Ending, Run } from "./run.ts";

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

export function applyControl(run: Run, action: ControlAction): void {
	// A newer release may leave a request that this one does not know.
	if (!Object.hasOwn(CONTROLS, action)) return;
	const { ending } = CONTROLS[action];
	if (action === "pause") run.windDown(ending);
	// A parked run may be resumed without being asked for, which would undo a pause.
	else if (action === "park" && run.pauseReason)
		run.end({ status: "paused", reason: run.pauseReason });
	else run.end(ending);
}
