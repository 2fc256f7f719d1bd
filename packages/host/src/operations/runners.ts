import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import {
	type Database,
	type Fleet,
	forgetPassword,
	listRunners as list,
	placesOf,
	RunnersError,
	startRunner,
} from "@piw/remote/internal";
import { type Context, settingsOf } from "../project/context.ts";
import { usageError } from "../project/errors.ts";
import { databaseAt, runnersUrlOf } from "../project/runners.ts";
import type { Settings } from "../project/settings.ts";
import { checkFd, checkRipgrep, versionOf } from "./doctor.ts";

export interface RunnerRequest {
	databaseUrl?: string;
	name: string;
	slots: number;
	labels: string[];
	unconfined?: boolean;
}

function databaseFor(context: Context, settings: Settings, given?: string): Promise<Database> {
	const url = given ?? runnersUrlOf(settings);
	if (url) return databaseAt(context, url);
	const file = join(context.project.agentDir, "piw.json");
	throw usageError(
		`No database of runners is named. Give --database-url, set PIW_RUNNERS_URL, or put {"runners": {"databaseUrl": "postgres://…"}} in ${file}.`,
	);
}

export async function listRunners(context: Context, databaseUrl?: string): Promise<Fleet> {
	return list(await databaseFor(context, await settingsOf(context), databaseUrl));
}

/** A runner that lacks one would take tasks only to spoil them. */
async function checkPrograms({ project, log }: Context): Promise<void> {
	const [git, ...others] = await Promise.all([
		versionOf("git"),
		checkRipgrep(project),
		checkFd(project),
	]);
	if (!git) throw new RunnersError("A runner needs git, which is not on PATH.");
	// An old version will do, since every task here is in a git repository.
	for (const { name, detail } of others)
		if (detail.startsWith("Not found")) log(`${name}: ${detail}`);
}

/** Makes this process a runner. The caller's signal drains it, and `done` then resolves. */
export async function becomeRunner(
	context: Context,
	{ databaseUrl, unconfined, ...request }: RunnerRequest,
): Promise<{ database: string; done: Promise<void> }> {
	const { project, caller, log } = context;
	if (!caller.hasShell || !caller.signal) {
		throw usageError("A runner needs a process of its own. Run piw runner in a terminal.");
	}
	// The folder that it was started in is no project of its.
	const settings = await settingsOf({ ...context, project: { ...project, ignoreProject: true } });
	const database = await databaseFor(context, settings, databaseUrl);
	forgetPassword(database.secrets);
	await checkPrograms(context);
	const directory = join(project.agentDir, "piw", "runners");
	const projectDir = join(directory, "empty");
	await mkdir(projectDir, { recursive: true, mode: 0o700 });
	const { loadRunnerTools } = await import("@piw/workers/internal");
	const { isUnconfined, open } = await loadRunnerTools({
		projectDir,
		writable: settings.writable,
		passEnv: settings.passEnv,
		secrets: () => placesOf(database.secrets),
		unconfined: unconfined || settings.unconfined,
	});
	const parts = { database, directory, isUnconfined, openTools: open, drain: caller.signal, log };
	return { database: database.shown, ...(await startRunner({ ...request, ...parts })) };
}
