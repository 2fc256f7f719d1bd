import type { JsonValue } from "@piw/engine";
import type { WorkerName } from "@piw/workers";
import type { Project } from "../project/folders.ts";

/** What the host keeps with a run, as its `metadata`. This is a stored format. */
export type RunNotes = {
	/** The workflow's file, as `toStoredPath` gives it. */
	source?: string;
	/** Of a graph's files. It goes on only with these. */
	hashes?: string[];
	/** A graph's input before its own `input()` read it, for reruns. */
	input?: JsonValue;
	worker?: WorkerName;
	/** A graph's agent steps go to the conversation that started it, whenever that drives it. */
	inConversation?: true;
	ignoreProject?: true;
	/** Shows that this user started it in this folder. */
	origin?: string;
	/** The fingerprint of the git working tree at the start. */
	tree?: string;
};

/** Empty for a run that another program put in the store. */
export function notesOf({ engine }: Project, runId: string): RunNotes {
	return engine.runs.setup(runId).metadata ?? {};
}
