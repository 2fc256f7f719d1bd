import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { spec, useHost } from "../host.fixture.ts";

// Writes `options.files` in its worktree. It fails afterwards while the project has `options.failWhile`.
export const WRITER = `import { existsSync, writeFileSync } from "node:fs";
import { execSync } from "node:child_process";
export default ({ options, context }) => {
	for (const [name, text] of Object.entries(options.files ?? {})) writeFileSync(context.cwd + "/" + name, text);
	if (options.shell) execSync(options.shell, { cwd: context.cwd });
	if (options.failWhile && existsSync(context.cwd + "/" + options.failWhile)) throw new Error("No.");
	return { digest: "ok", ...options.control };
};`;

const helperThatWrites = (id, files, more = {}) => ({
	id,
	after: [],
	worktreePolicy: "on",
	support: { uses: "./write.mjs", options: { files, ...more } },
});

/** A command starts far sooner than a helper's process, so only a `control` gets a helper. */
export function writes(id, files, more = {}) {
	if (more.control) return helperThatWrites(id, files, more);
	const lines = Object.entries(files).map(
		([name, text]) => `echo '${Buffer.from(text).toString("base64")}' | base64 -d > '${name}'`,
	);
	const check = more.failWhile ? `test ! -e ${more.failWhile}` : "true";
	const command = [...lines, more.shell ?? [], check].flat().join(" && ");
	return { id, type: "shell", after: [], keepChanges: true, command };
}

/** A committed project with the workflow `edit`, whose stages edit files without a model. */
export async function useRepository(stages, files = {}, commandPrefix = "piw") {
	const box = await useHost(
		{ "a.txt": "a\n", "b.txt": "b\n", "workflows/edit/write.mjs": WRITER, ...files },
		commandPrefix,
	);
	const git = (...args) =>
		execFileSync("git", args, { cwd: box.project, env: box.env, encoding: "utf8", stdio: "pipe" });
	const define = (given) =>
		box.write({ "workflows/edit/spec.json": spec(given, { name: "edit" }) });
	await define(stages);
	git("init", "-q");
	git("add", ".");
	git("commit", "-qm", "Start");
	return {
		...box,
		git,
		define,
		read: (name) => readFileSync(join(box.project, name), "utf8"),
		branches: () =>
			git("for-each-ref", "--format=%(refname)", "refs/piw/*/task/*").split("\n").filter(Boolean),
		async runIdOf(line) {
			const { data, text } = await box.piw(line);
			if (!data.runId) throw new Error(text);
			return data.runId;
		},
	};
}
