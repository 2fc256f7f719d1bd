import type { AgentWorker } from "@piw/engine";
import type { Theme } from "@piw/views";
import type { PiHost } from "@piw/workers";

/** Who gives a command, and what their front door can lend it. */
export interface Caller {
	/** `schedule` means that nobody asked: a conversation was reopened, or a default came due. */
	by: "person" | "model" | "schedule";
	/** A model that gives the command through a shell can run any code, so it needs no consent. */
	hasShell?: boolean;
	/** Receives the notifications of the runs that it starts. */
	conversationId?: string;
	/** Runs a graph's agent steps in that conversation. */
	worker?: AgentWorker;
	/** The running Pi, with its current model and thinking level. Without it, workers find one. */
	pi?: PiHost;
	/** Asks a person. Without it, what needs their word is refused. A stage run keeps it. */
	confirm?(request: { title: string; message: string }, signal?: AbortSignal): Promise<boolean>;
	/** Ends a command that waits or follows. It never ends a run. */
	signal?: AbortSignal;
	theme?: Theme;
	/** Hears warnings, and what a supervisor does. The text is safe for a terminal. */
	log?(text: string): void;
}
