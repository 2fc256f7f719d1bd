import { join } from "node:path";
import { messageOf } from "@piw/engine";
import type { Database } from "@piw/remote/internal";
import type { StageHost } from "@piw/stages/internal";
import type { WorkerOptions } from "@piw/workers/internal";
import type { Context } from "./context.ts";
import { HostError } from "./errors.ts";
import type { Settings } from "./settings.ts";

/** The database of the user's runners, if they have any. A project's settings cannot name one. */
export function runnersUrlOf({ runners }: Settings): string | undefined {
	return process.env.PIW_RUNNERS_URL?.trim() || runners?.databaseUrl;
}

/** With runners, a run may be wider than one machine could bear. */
export async function widthFor(context: Context): Promise<{ usual?: number; most?: number }> {
	const { MAX_WIDTH, readSettings } = await import("./settings.ts");
	const settings = await readSettings({ ...context.project, ignoreProject: true });
	return runnersUrlOf(settings) ? { usual: settings.runners?.maxConcurrency, most: MAX_WIDTH } : {};
}

/** Rejects if the URL is not one, or DBOS is not installed. It connects to nothing. */
export async function databaseAt(
	{ project }: Pick<Context, "project">,
	url: string,
): Promise<Database> {
	const { openDatabase } = await import("@piw/remote/internal");
	try {
		return openDatabase(url, join(project.agentDir, "piw", "dbos"));
	} catch (error) {
		throw new HostError("invalid_settings", messageOf(error));
	}
}

/** What to keep from agents on this machine, since it would show them the runners' password. */
export async function secretsFor(settings: Settings): Promise<WorkerOptions["secrets"]> {
	const url = runnersUrlOf(settings);
	if (!url) return undefined;
	const { passwordsOf, placesOf } = await import("@piw/remote/internal");
	return () => placesOf(passwordsOf(url));
}

/** For one start or resume of a run. */
export async function machinesFor(
	context: Context,
	settings: Settings,
): Promise<StageHost["machines"]> {
	const { project, log } = context;
	const said = new Set<string>();
	const warn = (message: string): void => {
		if (!said.has(message)) log(message);
		said.add(message);
	};
	const url = runnersUrlOf(settings);
	if (!url) return { warn };
	const database = await databaseAt(context, url);
	const { createRunners } = await import("@piw/remote/internal");
	const hidden = (): string[] => [
		project.agentDir,
		...["", "-wal", "-shm"].map((ending) => project.store.path() + ending),
	];
	return { warn, runners: createRunners(database, { hidden, warn }) };
}
