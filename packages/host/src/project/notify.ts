import {
	describeExit,
	type Messenger,
	messageOf,
	NOTICE_EVENTS,
	runCommand,
	systemClock,
} from "@piw/engine/internal";
import { safeLine } from "@piw/views";
import { renderNotice } from "@piw/views/internal";
import type { Project } from "./folders.ts";

const TIMEOUT_MS = 30_000;

/** The user's `notify` command. It runs beside their settings, where no project can plant a file. */
async function findMessenger(
	project: Project,
	warn: (text: string) => void,
): Promise<Messenger | undefined> {
	const { readSettings } = await import("./settings.ts");
	const { notify: command } = await readSettings({ ...project, ignoreProject: true });
	if (!command) return undefined;
	return async (notice, triesLeft) => {
		const { conversationId: _, ...facts } = notice;
		const stdin = `${JSON.stringify({ ...facts, project: project.cwd, message: renderNotice(notice) })}\n`;
		const problem = await runCommand(
			{ command, shell: true, cwd: project.agentDir, stdin, timeoutMs: TIMEOUT_MS },
			{ clock: systemClock },
		).then(({ result, ending }) => {
			if (ending === "timedOut") return `It took more than ${TIMEOUT_MS / 1000} s.`;
			if (result.exitCode === 0) return undefined;
			// The command itself may hold a secret, such as a webhook's address.
			return `${describeExit({ ...result, command: "It" })}. ${result.stderr.slice(-300)}`;
		}, messageOf);
		if (problem === undefined) return true;
		const next = triesLeft > 0 ? "will be tried again later" : "is given up";
		warn(`Your notify command failed for ${notice.runId}, and ${next}. ${safeLine(problem)}`);
		return false;
	};
}

/**
 * Calls `notify` as the project's runs stop or ask. The result does so for whatever is still owed,
 * and never rejects: what a broken store or broken settings hold back stays owed.
 */
export function keepNotifying(project: Project, warn: (text: string) => void): () => Promise<void> {
	let last = Promise.resolve();
	const deliver = (): Promise<void> => {
		last = last
			.then(() => project.engine.deliverNotices(() => findMessenger(project, warn)))
			.catch(() => {});
		return last;
	};
	project.engine.subscribe(({ type }) => {
		if (NOTICE_EVENTS.includes(type)) void deliver();
	});
	return deliver;
}
