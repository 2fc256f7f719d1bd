import { execFile } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { messageOf, WorkflowEngine } from "@piw/engine";
import { plural } from "@piw/views/internal";
import type { PiHost, PiReport } from "@piw/workers/internal";
import { discoverWorkflows } from "../kinds/lookup.ts";
import type { Context } from "../project/context.ts";
import { type Folders, type Project, shownPath } from "../project/folders.ts";
import { databaseAt, runnersUrlOf } from "../project/runners.ts";
import { readSettings, type Settings } from "../project/settings.ts";
import { traceSettings } from "../traces/feed.ts";

/** One line of `doctor`. A warning limits what piw can do; a problem stops runs. */
export type Check =
	| { name: string; status: "ok"; detail: string }
	| { name: string; status: "warning" | "problem"; detail: string; fix: string };

function fine(name: string, detail: string): Check {
	return { name, status: "ok", detail };
}

function warning(name: string, detail: string, fix: string): Check {
	return { name, status: "warning", detail, fix };
}

function problem(name: string, detail: string, fix: string): Check {
	return { name, status: "problem", detail, fix };
}

function isOlder(version: string, than: string): boolean {
	return version.localeCompare(than, "en", { numeric: true }) < 0;
}

const ANSWER_WITHIN_MS = 10_000;

async function ask(program: string, args: string[], cwd?: string): Promise<string> {
	const options = { cwd, timeout: ANSWER_WITHIN_MS, env: { ...process.env, LC_ALL: "C" } };
	return (await promisify(execFile)(program, args, options)).stdout;
}

/** Of the first of these programs that answers. */
export async function versionOf(...programs: string[]): Promise<string | undefined> {
	for (const program of programs) {
		const version = /\d+(\.\d+)+/.exec(await ask(program, ["--version"]).catch(() => ""));
		if (version) return version[0];
	}
	return undefined;
}

function checkNode(): Check {
	const { node } = process.versions;
	return isOlder(node, "22.19")
		? problem("Node", `${node} is too old.`, "Install 22.19 or newer from https://nodejs.org")
		: fine("Node", node);
}

async function checkGit({ cwd }: Folders): Promise<Check> {
	const version = await versionOf("git");
	const fix = "Install git 2.38 or newer from https://git-scm.com";
	if (!version) return warning("git", "Not on PATH. Worktrees and reviews need it.", fix);
	if (isOlder(version, "2.38")) {
		return warning("git", `${version} cannot combine two tasks' changes to one file.`, fix);
	}
	try {
		await ask("git", ["rev-parse", "--show-toplevel"], cwd);
		return fine("git", version);
	} catch (error) {
		const said = String(Object(error).stderr).split("\n")[0] ?? "";
		return said.includes("not a git repository")
			? warning(
					"git",
					`${version}, but this folder is in no repository. Worktrees and reviews need one.`,
					"git init",
				)
			: warning(
					"git",
					`${version} cannot use this folder: ${said}`,
					'Run "git status" here, and do what it says.',
				);
	}
}

// Pi keeps the programs that it downloads in its own folder, and looks there first.

export async function checkRipgrep({ agentDir }: Folders): Promise<Check> {
	const version = await versionOf(join(agentDir, "bin", "rg"), "rg");
	if (version) return fine("rg", version);
	const detail = "Not found. Agents' grep tool needs it, and Pi can fetch it only when online.";
	return warning("rg", detail, "apt install ripgrep, or brew install ripgrep");
}

export async function checkFd({ agentDir }: Folders): Promise<Check> {
	const version = await versionOf(join(agentDir, "bin", "fd"), "fd", "fdfind");
	if (!version) {
		const detail = "Not found. Agents' find tool needs it, and Pi can fetch it only when online.";
		return warning("fd", detail, "apt install fd-find, or brew install fd");
	}
	if (!isOlder(version, "8.7")) return fine("fd", version);
	const detail = `With ${version}, agents' find tool works only inside a git repository.`;
	return warning("fd", detail, "Install 8.7 or newer from https://github.com/sharkdp/fd");
}

const START_AFRESH =
	"Stop every piw process. Restore the store's folder from a backup, or move it aside to start with no runs.";
const MOVE = "Correct the permissions, or set PIW_STATE_DIR to a folder that you can write.";

const STORE_FIXES: Record<string, string> = {
	newer_schema: "Update piw.",
	not_a_store: "Move that file away, or set PIW_STATE_DIR to another folder.",
	busy: "Wait for the other process, or end it.",
	disk_full: "Free some space.",
	damaged: START_AFRESH,
};

/** On a database in memory, which tells a broken driver from a broken store. */
async function checkSqlite(): Promise<Check> {
	const engine = new WorkflowEngine({ storePath: ":memory:" });
	try {
		engine.checkIntegrity();
		return fine("SQLite", "The driver loads.");
	} catch (error) {
		const [cause = ""] = messageOf(error).split("\n");
		return problem("SQLite", cause, "Install piw again with this version of Node.");
	} finally {
		await engine.close();
	}
}

function nearestExisting(path: string): string {
	return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

function checkStore(project: Project): Check {
	const path = project.store.path();
	const shown = shownPath(project, path);
	const folder = nearestExisting(dirname(path));
	try {
		// The trailing slash also fails for a file that stands where a folder should.
		accessSync(`${folder}/`, constants.W_OK);
		if (!existsSync(path)) return fine("Store", `The first run will create ${shown}`);
		accessSync(path, constants.W_OK);
	} catch (error) {
		return problem("Store", `${shown} cannot be written (${Object(error).code}).`, MOVE);
	}
	try {
		const [first] = project.engine.checkIntegrity();
		if (first) return problem("Store", `${shown} is damaged: ${first}`, START_AFRESH);
		return fine(
			"Store",
			`${shown} is sound, with ${plural(project.engine.runs.list().length, "run")}.`,
		);
	} catch (error) {
		return problem("Store", messageOf(error), STORE_FIXES[Object(error).code] ?? MOVE);
	}
}

async function checkSettings(project: Project): Promise<Check> {
	const ignored: string[] = [];
	try {
		const keys = Object.keys(await readSettings(project, (text) => ignored.push(text)));
		if (ignored.length > 0) return warning("Settings", ignored.join(" "), "Move it to that file.");
		return fine("Settings", keys.join(", ") || "The defaults.");
	} catch (error) {
		return problem("Settings", messageOf(error), "Correct that file, or remove it.");
	}
}

async function checkWorkflows(project: Project): Promise<Check> {
	const found = await discoverWorkflows(project);
	const clashing = found.filter(({ ambiguous, scope }) => ambiguous && scope !== "bundled");
	if (clashing.length === 0) return fine("Workflows", `${found.length} found.`);
	const paths = clashing.map(({ specPath }) => shownPath(project, specPath)).join(", ");
	return warning(
		"Workflows",
		`Another workflow has the name of ${paths}.`,
		"Rename one, or run it by its path.",
	);
}

function checkModels({ models, defaultModel }: PiReport, { budgetUsd }: Settings): Check[] {
	// Pi's report then has a problem that says why.
	if (!defaultModel) return [];
	const detail = `${plural(models.length, "model")} with credentials. The default is ${defaultModel}`;
	if (models.find(({ model }) => model === defaultModel)?.priced) return [fine("Models", detail)];
	const report = budgetUsd === undefined ? warning : problem;
	const fix = 'Give it a "cost" in models.json, or cap runs in tokens.';
	return [report("Models", `${detail}, which has no price, so a dollar budget is refused.`, fix)];
}

function checkClashes({ clashes, version }: PiReport): Check[] {
	if (!version) return [];
	if (clashes.length === 0) return [fine("Extensions", 'No other one registers "workflow".')];
	const fix = 'Remove it with "pi remove", or turn it off with "pi config".';
	return clashes.map((path) => problem("Extensions", `${path} also registers "workflow".`, fix));
}

function checkWorker({ subagentPath }: PiReport, { worker }: Settings): Check[] {
	if (worker !== "pi-subagent" || subagentPath) return [];
	const fix = 'Run "pi install npm:@agwab/pi-subagent", or choose another worker.';
	return [problem("Worker", "The settings choose pi-subagent, which is not installed.", fix)];
}

/** Pi itself, its models and its extensions. It sends no request to a model. */
async function checkPi(project: Project, host: PiHost | undefined): Promise<Check[]> {
	const { inspectPi, piPathOf } = await import("@piw/workers");
	const options = { projectDir: project.cwd, ignoreProject: project.ignoreProject };
	const [settings, report, fresh] = await Promise.all([
		readSettings(project).catch((): Settings => ({})),
		inspectPi({ ...options, host }),
		// The running Pi does not tell what its other extensions registered, but a new one does.
		host && inspectPi({ ...options, piPath: piPathOf(host.sdk) }),
	]);
	const { version, path, problems, defaultModel } = report;
	const subject = version && !defaultModel ? "Models" : "Pi";
	return [
		...(version ? [fine("Pi", `${version} at ${path}`)] : []),
		...problems.map(({ message, fix }) => problem(subject, message, fix)),
		...checkModels(report, settings),
		...checkWorker(report, settings),
		...checkClashes(fresh ?? report),
	];
}

async function checkSandbox(project: Project): Promise<Check> {
	const { probeSandbox } = await import("@piw/workspace/internal");
	const [state, { unconfined }] = await Promise.all([
		probeSandbox(project.cwd),
		readSettings(project).catch((): Settings => ({})),
	]);
	if (unconfined) {
		const detail =
			"Your settings turn it off, so agents' commands can change any file that you can.";
		return warning("Sandbox", detail, 'Remove "unconfined" from piw.json.');
	}
	if (state.sandbox) return fine("Sandbox", `${state.sandbox.name} confines agents' commands.`);
	return warning("Sandbox", `${state.problem}, so an agent with bash needs your word.`, state.fix);
}

function checkTraces(): Check[] {
	const settings = traceSettings();
	if (!settings) return [];
	if ("problem" in settings) {
		return [
			warning("Traces", `None are sent. ${settings.problem}`, "Correct OTEL_EXPORTER_OTLP_*."),
		];
	}
	const { collector } = settings;
	const host = collector ? `${collector.host}:${collector.port}` : "your collector";
	const content = `${settings.sendsContent ? "with" : "without"} prompts and outputs`;
	return [fine("Traces", `Go to ${host} by ${settings.protocol}, ${content}.`)];
}

async function checkRunners(project: Project): Promise<Check[]> {
	const url = runnersUrlOf(await readSettings(project).catch((): Settings => ({})));
	if (!url) return [];
	try {
		const database = await databaseAt({ project }, url);
		const { runners } = await (await import("@piw/remote/internal")).listRunners(database);
		const ready = runners.filter(({ state }) => state === "ready").length;
		const detail = `${ready} ready at ${database.shown}.`;
		return [
			ready > 0
				? fine("Runners", detail)
				: warning("Runners", detail, "Run piw runner on a machine."),
		];
	} catch (error) {
		const [detail = "", fix = "Check the URL and the server."] = messageOf(error).split("\n");
		return [problem("Runners", detail, fix.trim())];
	}
}

type Checker = (project: Project, pi?: PiHost) => Check | Check[] | Promise<Check | Check[]>;

const CHECKERS: Record<string, Checker> = {
	Node: checkNode,
	async SQLite(project) {
		const driver = await checkSqlite();
		return driver.status === "ok" ? [driver, checkStore(project)] : driver;
	},
	Settings: checkSettings,
	Workflows: checkWorkflows,
	Pi: checkPi,
	Sandbox: checkSandbox,
	git: checkGit,
	rg: checkRipgrep,
	fd: checkFd,
	Traces: checkTraces,
	Runners: checkRunners,
};

/** Makes every check, whatever the others find. */
export async function diagnose({
	project,
	caller: { pi },
}: Context): Promise<{ storePath: string; checks: Check[] }> {
	const checks = Object.entries(CHECKERS).map(async ([name, check]) => {
		try {
			return await check(project, pi);
		} catch (error) {
			return problem(name, `Could not be checked: ${messageOf(error)}`, "Install piw again.");
		}
	});
	return { checks: (await Promise.all(checks)).flat(), storePath: project.store.path() };
}
