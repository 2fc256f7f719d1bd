import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** A scratch folder, and a way to call helpers in it. */
export function createProject(files = {}) {
	const cwd = realpathSync(mkdtempSync(join(tmpdir(), "piw bundles é ")));
	onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
	const saved = {};
	const identity = ["-c", "user.name=t", "-c", "user.email=t@localhost"];
	const project = {
		cwd,
		saved,
		write(more) {
			for (const [name, content] of Object.entries(more)) {
				mkdirSync(dirname(join(cwd, name)), { recursive: true });
				writeFileSync(join(cwd, name), content);
			}
		},
		git: (...args) =>
			execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" }),
		commit(more = {}) {
			project.write(more);
			project.git("init", "-qb", "main");
			project.git("add", ".");
			project.git("commit", "-qm", "Change");
			return project;
		},
		/** `controls` is by stage id or task key. A task whose control is null has failed. */
		call: (controls = {}, { options, ...context } = {}) => ({
			sources: Object.fromEntries(Object.entries(controls).filter(([, control]) => control)),
			options,
			context: {
				cwd,
				task: "Check it.",
				input: {},
				dryRun: false,
				signal: new AbortController().signal,
				sourceStatuses: Object.entries(controls).map(([key, control]) => ({
					source: key,
					specId: key,
					stageId: key.split(".")[0],
					status: control ? "completed" : "failed",
				})),
				async saveFile(name, text) {
					saved[name] = text;
					return name;
				},
				interim: false,
				recall: async () => saved.memory && JSON.parse(saved.memory),
				async remember(value) {
					saved.memory = JSON.stringify(value);
				},
				...context,
			},
		}),
	};
	project.write(files);
	return project;
}
