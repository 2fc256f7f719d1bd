import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { loadStageWorkflow, validateStageWorkflow } from "./load/load.ts";

const AGENTS = {
	".pi/agents/scout.md": "---\ntools: read, grep, find, ls\nreadOnly: true\n---\nYou read code.",
	".pi/agents/editor.md": "---\ntools: read, edit, write, bash\n---\nYou change code.",
};

export const SPEC = "workflows/flow/spec.json";

export function spec(stages, top = {}, graph = {}) {
	return { schemaVersion: 1, ...top, artifactGraph: { stages, ...graph } };
}

export const single = (id, more = {}) => ({ id, type: "single", prompt: `Do ${id}.`, ...more });
export const reduce = (id, from, more = {}) => single(id, { type: "reduce", from, ...more });
export const helper = (id, uses, more = {}) => ({ id, support: { uses }, ...more });
export const fanOut = (id, source, more = {}) => ({
	id,
	type: "foreach",
	from: { source, path: "$.items" },
	each: { prompt: `Check \${item}.` },
	...more,
});

export const DIAMOND = spec(
	[
		single("plan"),
		fanOut("scan", "plan"),
		single("review", { after: "plan" }),
		reduce("merge", ["scan", "review"], { sourceProjection: { include: ["$.digest"] } }),
		{
			id: "analysis",
			type: "dag",
			from: "merge",
			outputFrom: "final",
			stages: [
				single("scan"),
				single("review", { after: "scan" }),
				reduce("final", ["scan", "review"]),
			],
		},
		reduce("report", "analysis", {
			inputPolicy: {
				requiredReads: [
					{
						source: "analysis.final",
						artifact: "control",
						path: "$.summary",
						maxChars: 4000,
						count: 1,
					},
				],
				enforcement: "fail",
			},
		}),
	],
	{ defaults: { agent: "scout", readOnly: true, tools: ["read", "grep", "find", "ls"] } },
);

/** The files of a workflow that starts a second, which starts one with these stages. */
export function nestedTwice(stages) {
	const dynamic = { uses: "./go.mjs", workflows: { sub: { uses: "./sub/spec.json" } } };
	const outer = spec([single("first"), { id: "d", type: "dynamic", dynamic }]);
	const go = 'export default async (ctx) => ({ status: (await ctx.workflow("sub")).status });';
	return {
		[SPEC]: outer,
		"./go.mjs": go,
		"./sub/spec.json": outer,
		"./sub/go.mjs": go,
		"./sub/sub/spec.json": spec(stages),
	};
}

/** A scratch project with two agents and one workflow. Names that start with ./ go in its bundle. */
export function createProject(workflow, files = {}) {
	const cwd = realpathSync(mkdtempSync(join(tmpdir(), "piw stages é ")));
	onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
	const path = (name) => join(cwd, name.startsWith("./") ? dirname(SPEC) : "", name);
	const write = (name, content) => {
		mkdirSync(dirname(path(name)), { recursive: true });
		const isRaw = typeof content === "string" || content instanceof Uint8Array;
		writeFileSync(path(name), isRaw ? content : JSON.stringify(content, null, 2));
	};
	for (const [name, content] of Object.entries({ ...AGENTS, [SPEC]: workflow, ...files }))
		write(name, content);
	const git = (...args) =>
		execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@localhost", ...args], {
			cwd,
			encoding: "utf8",
		});
	return {
		cwd,
		path,
		write,
		git,
		initGit() {
			git("init", "-q");
			git("add", ".");
			git("commit", "-qm", "Start");
		},
		validate: () => validateStageWorkflow(SPEC, { cwd }),
		load: () => loadStageWorkflow(SPEC, { cwd }),
	};
}
