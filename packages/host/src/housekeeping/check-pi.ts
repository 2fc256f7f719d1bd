import { inspectPi, type PiHost, type PiReport, piPathOf } from "@piw/workers";
import type { Project } from "../project/folders.ts";
import { readSettings, type Settings } from "../project/settings.ts";
import { count } from "../syntax/count.ts";
import { type Check, fine, problem, warning } from "./check.ts";

function checkModels({ models, defaultModel }: PiReport, { budgetUsd }: Settings): Check[] {
	// Pi's report then has a problem that says why.
	if (!defaultModel) return [];
	const detail = `${count(models.length, "model")} with credentials. The default is ${defaultModel}`;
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
export async function checkPi(project: Project, host: PiHost | undefined): Promise<Check[]> {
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
