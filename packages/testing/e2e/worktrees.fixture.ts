import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { useSandbox } from "../src/index.ts";
import { commitAll, git } from "./bundles.fixture.ts";
import { taskOf } from "./cli.fixture.ts";

/** Runs `options.shell` where the task works. What that prints is the control's `said`. */
const SHELL_HELPER = `import { execSync } from "node:child_process";
export default ({ options, context }) => {
	const said = execSync(options.shell, { cwd: context.cwd, encoding: "utf8", stdio: "pipe" }).trim();
	return { digest: "Done.", said };
};`;

/** A stage that needs no model, in a worktree. */
export const shell = (id, command, more = {}) => ({
	id,
	worktreePolicy: "on",
	support: { uses: "./shell.mjs", options: { shell: command } },
	...more,
});

export const editor = (id, more = {}) => ({
	id,
	type: "single",
	agent: "editor",
	prompt: `Do ${id}.`,
	...more,
});

export const write = (path, content) => ["write", { path, content }];
export const bash = (command) => ["bash", { command }];

/**
 * A model that plays each task from a generator, by the task's key. A generator yields
 * `[tool, input]` and gets the tool's result, and returns the control. It starts again for each request.
 */
export const playTasks = (table) => async (request) => {
	const steps = (table[taskOf(request)] ?? table["*"])(taskOf(request), request);
	let step = await steps.next();
	for (const result of request.toolResults) step = await steps.next(result);
	if (!step.done) return { toolCalls: [{ name: step.value[0], input: step.value[1] }] };
	const control = JSON.stringify({ schema: "x", digest: "Done.", ...step.value });
	return `<control>${control}</control><analysis>Done.</analysis><refs>[]</refs>`;
};

/** Each file under a folder with its content, mode or target, less git's and piw's own. */
export function filesOf(folder) {
	const files = {};
	const visit = (at) => {
		for (const name of readdirSync(at).filter((name) => name !== ".git" && name !== ".pi")) {
			const path = join(at, name);
			const stats = lstatSync(path);
			if (stats.isDirectory()) visit(path);
			else if (stats.isSymbolicLink()) files[relative(folder, path)] = `-> ${readlinkSync(path)}`;
			else
				files[relative(folder, path)] =
					(stats.mode & 0o100 ? "executable " : "") + readFileSync(path, "latin1");
		}
	};
	visit(folder);
	return files;
}

/** A committed project whose workflow `w` is these stages. */
export async function useRepository(stages, { files = {}, tasks, test } = {}) {
	const box = await useSandbox(
		{
			files: {
				"workflows/w/spec.json": { schemaVersion: 1, artifactGraph: { stages } },
				"workflows/w/shell.mjs": SHELL_HELPER,
				...files,
			},
			script: tasks && playTasks(tasks),
		},
		test,
	);
	await commitAll(box);
	return {
		...box,
		git: (...args) => git(box, ...args),
		read: (name) => readFileSync(join(box.project, name), "utf8"),
		files: () => filesOf(box.project),
		/** Fails the test if the commands do. */
		async sh(lines, options) {
			const { exitCode, stdout, stderr } = await box.run(["bash", "-e", "-c", lines], options);
			if (exitCode !== 0) throw new Error(`${lines}\n${stdout}${stderr}`);
			return stdout;
		},
		/** Runs the workflow, and gives its view. */
		runs: async (...flags) => (await box.piwJson(["run", "w", "Go.", ...flags])).json,
	};
}
