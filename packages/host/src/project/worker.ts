import { join } from "node:path";
import type { AgentWorker } from "@piw/engine/internal";
import type { WorkerName } from "@piw/workers/internal";
import { allowOnce, requirePerson } from "./consent.ts";
import { type Context, type Grants, notesOf, settingsOf } from "./context.ts";
import { resolveTyped } from "./folders.ts";
import { wasStartedHere } from "./origin.ts";
import { secretsFor } from "./runners.ts";

/** What is granted now, together with what the person granted when they started `runId`. */
export function grantsFor(context: Context, given: Grants, runId?: string): Grants {
	const { project } = context;
	if (given.unconfined || given.writable?.length) {
		requirePerson(context, "run with the flag", "widen what agents may do");
	}
	const earlier = runId && wasStartedHere(project, runId) ? notesOf(project, runId) : {};
	const paths = (given.writable ?? []).map((path) => resolveTyped(project.cwd, path));
	const writable = [...new Set([...(earlier.writable ?? []), ...paths])];
	const unconfined = given.unconfined ?? earlier.unconfined;
	return { ...(writable.length > 0 && { writable }), ...(unconfined && { unconfined }) };
}

export async function workerFor(
	context: Context,
	name: WorkerName = "session",
	grants: Grants = {},
): Promise<AgentWorker> {
	const { project, caller } = context;
	if (project.worker) return project.worker;
	const { createWorker } = await import("@piw/workers");
	const settings = await settingsOf({ ...context, log: () => {} });
	return createWorker(name, {
		projectDir: project.cwd,
		ignoreProject: project.ignoreProject,
		host: caller.pi,
		modelAliases: settings.modelAliases,
		writable: [...(settings.writable ?? []), ...(grants.writable ?? [])],
		unconfined: grants.unconfined ?? settings.unconfined,
		passEnv: settings.passEnv,
		secrets: await secretsFor(settings),
		rateLimitDir: join(project.agentDir, "piw", "rate-limits"),
		allow: (question) => allowOnce(context, question),
	});
}
