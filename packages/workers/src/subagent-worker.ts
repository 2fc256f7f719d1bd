import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { piAgentDir } from "./base/paths.ts";
import { SetupError } from "./base/setup-error.ts";
import type { Launcher } from "./bridge/child.ts";
import { createChildWorker } from "./bridge/child-worker.ts";
import { directLauncher } from "./bridge/direct-launcher.ts";
import { piOnPath } from "./pi/locate.ts";
import { inheritanceOf, type WorkerOptions } from "./pi/sdk.ts";
import type { Backend } from "./session/access.ts";

const RECORDS_DIR = ".pi/workflow-subagents";

/** The part of `@agwab/pi-subagent/api` that is used. */
interface SubagentApi {
	runSubagent(options: object): Promise<{
		cwd: string;
		status: string;
		exitCode: number | null;
		signal: string | null;
		artifacts: { type: string; path: string }[];
	}>;
}

/** Looks beside this package, then among the packages that `pi install` added. */
export function findSubagentApi(agentDir: string = piAgentDir()): string | undefined {
	const installs = resolve(agentDir, "npm/package.json");
	for (const from of [import.meta.url, installs]) {
		try {
			return createRequire(from).resolve("@agwab/pi-subagent/api");
		} catch {
			// It is optional.
		}
	}
	return undefined;
}

/** The package allows no records outside the folder that Pi starts in. */
async function recordsFolder(projectDir: string, ...names: string[]): Promise<string> {
	const root = join(projectDir, RECORDS_DIR);
	await mkdir(root, { recursive: true, mode: 0o700 });
	await writeFile(join(root, ".gitignore"), "*\n");
	return join(root, ...names.map((name) => name.replace(/[^\w-]/g, "_")));
}

function subagentLauncher({ runSubagent }: SubagentApi, projectDir: string): Launcher {
	return async ({ entry, prompt, signal, host, onStderr }) => {
		const names = host ? [host.runId, host.taskId] : [];
		const runsDir = await recordsFolder(projectDir, ...names);
		host?.onRecords(runsDir);
		const result = await runSubagent({
			backend: "headless",
			cwd: projectDir,
			runsDir,
			correlationId: names.join(":"),
			task: prompt,
			extensions: [entry],
			// The session that Pi would start from these is never used: the bridge starts its own.
			tools: [],
			skills: [],
			signal,
		});
		const log = result.artifacts.find(({ type }) => type === "stderr");
		const stderr = log && (await readFile(resolve(result.cwd, log.path), "utf8"));
		if (stderr) onStderr(stderr);
		return (
			result.signal ?? (result.exitCode === null ? result.status : `exit code ${result.exitCode}`)
		);
	};
}

export function createSubagentWorker(options: WorkerOptions): Backend {
	return createChildWorker(async () => {
		const api = findSubagentApi();
		if (!api) {
			throw new SetupError(
				"The pi-subagent worker needs @agwab/pi-subagent, which is not installed.",
				"Run `pi install npm:@agwab/pi-subagent`, or choose another worker.",
			);
		}
		const pi = piOnPath();
		if (!pi) {
			throw new SetupError(
				"@agwab/pi-subagent starts `pi` from PATH, where there is none.",
				"Put Pi on PATH, or choose `--worker process`.",
			);
		}
		return {
			launch: subagentLauncher(await import(pathToFileURL(api).href), options.projectDir),
			launchForCheck: directLauncher(pi, options),
			inherited: inheritanceOf(options),
			delegated: true,
		};
	});
}
