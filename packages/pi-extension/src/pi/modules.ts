import type * as Sdk from "@earendil-works/pi-coding-agent";
import type * as Tui from "@earendil-works/pi-tui";

/** The running Pi's own modules, which only a file that Pi loads itself can import. */
export interface PiModules {
	sdk: typeof Sdk;
	tui: typeof Tui;
}

/** One session's view of Pi. After `session_shutdown`, any use of `pi` or `ctx` throws. */
export interface PiSession extends PiModules {
	pi: Sdk.ExtensionAPI;
	ctx: Sdk.ExtensionContext;
}

/** The custom types of what piw adds to a session. They are stored in session files. */
export const ENTRY_TYPES = {
	step: "pi-workflows-agent-step",
	notification: "pi-workflows-notification",
	presentation: "pi-workflows-presentation",
	continuation: "pi-workflows-continue",
	message: "pi-workflows-message",
	output: "pi-workflows-output",
} as const;

export interface NotificationDetails {
	notificationId: string;
	runId: string;
	workflow: string;
	kind: string;
}

/** A command's output, which is shown and never sent to the model. */
export interface OutputEntry {
	text: string;
	isError?: boolean;
}
