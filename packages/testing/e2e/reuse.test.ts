import { expect, it } from "vitest";
import { asked } from "./cli.fixture.ts";
import { bash, editor, useRepository, write } from "./worktrees.fixture.ts";

const scout = (id, more = {}) => ({ id, type: "single", prompt: `Do ${id}.`, ...more });
const read = (path, more) => ["read", { path, ...more }];

/** Changes the files, reruns, and gives the tasks that were asked again. */
async function again(box, files, ...flags) {
	await box.write(files);
	const before = box.model.requests.length;
	const { json } = await box.piwJson(["rerun", "last", ...flags]);
	expect(json.status, JSON.stringify(json.reason ?? json)).toBe("completed");
	return [...new Set(asked(box, before))].sort();
}

it("reruns only the items whose files changed or that are new, and what consumes them", async () => {
	const names = Array.from({ length: 12 }, (_, n) => `src/m${n + 10}.js`);
	const box = await useRepository(
		[
			{ id: "list", support: { uses: "./list.mjs" } },
			{
				id: "scan",
				type: "foreach",
				from: { source: "list", path: "$.items" },
				each: { prompt: "Scan." },
			},
			{ id: "report", type: "reduce", from: "scan", prompt: "Report." },
		],
		{
			files: {
				...Object.fromEntries(names.map((name) => [name, "fine"])),
				"workflows/w/list.mjs": `import { readdirSync } from "node:fs";
					export default ({ context }) => {
						const items = readdirSync(context.cwd + "/src").map((name) => "src/" + name);
						return { digest: items.length + " files.", items };
					};`,
			},
			tasks: {
				"report.main": () => [].values(),
				*"*"(_key, { messages }) {
					return { digest: yield read(/src\/\w+\.js/.exec(messages[0].text)[0]) };
				},
			},
		},
	);
	await box.runs();
	await box.write({ [names[2]]: "a bug" });
	const { tasks } = (await box.piwJson(["rerun", "last", "--preview", "--keep", "list"])).json;
	expect(tasks.filter(({ action }) => action === "run")).toEqual([
		{ key: "scan.item-003", action: "run", why: `${names[2]} changed` },
	]);
	expect(await again(box, {}, "--keep", "scan")).toEqual([]);
	expect(await again(box, {})).toEqual(["report.main", "scan.item-003"]);
	// The new item comes first, and so moves all the others.
	expect(await again(box, { "src/a.js": "new" })).toEqual(["report.main", "scan.item-001"]);
});

it("checks searches, ranges and commands, in the project and in worktrees", async () => {
	const stages = [scout("grep"), scout("head"), editor("edit"), editor("shell")];
	const box = await useRepository(
		stages.map((stage) => ({ ...stage, after: [] })),
		{
			files: { "a.txt": "one\ntwo\n", "b.txt": "NOTE\n", ".gitignore": "*.log", "x.log": "" },
			tasks: {
				*"grep.main"() {
					yield ["grep", { pattern: "NOTE" }];
				},
				*"head.main"() {
					yield read("a.txt", { limit: 1 });
				},
				*"edit.main"() {
					yield ["ls", {}];
					yield write("b.txt", "done\n");
					yield read("b.txt");
				},
				*"shell.main"() {
					yield bash("true");
				},
			},
		},
	);
	await box.runs("--worker", "process");
	const own = { "workflows/w/notes.md": "Mine.", "x.log": "noise" };
	expect(await again(box, own, "--worker", "session")).toEqual([]);
	expect(await again(box, { "a.txt": "one\n2\n" })).toEqual(["shell.main"]);
	await box.write({ "b.txt": "NOTE\nNOTE\n" });
	const { tasks } = (await box.piwJson(["rerun", "last", "--preview"])).json;
	expect(tasks.map(({ why }) => why)).toEqual([
		"its grep for NOTE in . now gives another result",
		"its inputs are unchanged",
		"b.txt changed",
		"b.txt changed, and it may have read any file",
	]);
	expect(await box.git("for-each-ref", "refs/piw/preview*/*")).toBe("");
});

it("excuses an edit in place only while its task is reused and the file holds it", async () => {
	const inPlace = { worktreePolicy: "off", after: "before" };
	let text = "edited";
	const box = await useRepository(
		[scout("before"), editor("edit", inPlace), scout("after", { after: "edit" })],
		{
			files: { "a.txt": "original" },
			tasks: {
				*"edit.main"() {
					yield write("a.txt", text);
				},
				*"*"() {
					yield read("a.txt");
				},
			},
		},
	);
	await box.runs();
	expect(await again(box, {})).toEqual([]);
	expect(await again(box, { "a.txt": "original" })).toEqual(["edit.main"]);
	text = "otherwise";
	expect(await again(box, {}, "--from", "edit")).toEqual([
		"after.main",
		"before.main",
		"edit.main",
	]);
});

it("excuses no edit in place whose task runs again because its sources changed", async () => {
	let note = "first";
	const stages = [
		scout("before", { after: [] }),
		scout("brief", { after: [] }),
		editor("edit", { worktreePolicy: "off", from: "brief", after: "before" }),
	];
	const box = await useRepository(stages, {
		files: { "a.txt": "original" },
		tasks: {
			*"before.main"() {
				yield read("a.txt");
			},
			*"brief.main"() {
				yield read("workflows/w/spec.json", { limit: 1 });
				return { note };
			},
			*"edit.main"() {
				yield write("a.txt", note);
			},
		},
	});
	await box.runs();
	note = "second";
	expect(await again(box, {}, "--from", "brief")).toEqual([
		"before.main",
		"brief.main",
		"edit.main",
	]);
});

it("reuses a nested run task by task, and says on a resume which files have changed", async () => {
	const dynamic = { uses: "./lead.mjs", workflows: { inner: { uses: "./inner/spec.json" } } };
	const inner = ["a", "b"].map((id) => scout(id, { after: [] }));
	const box = await useRepository([scout("first"), { id: "lead", type: "dynamic", dynamic }], {
		files: {
			"workflows/w/inner/spec.json": { schemaVersion: 1, artifactGraph: { stages: inner } },
			"workflows/w/lead.mjs": `export default async (ctx) => { await ctx.workflow("inner", "Go."); return { digest: "ok" }; };`,
			...Object.fromEntries(["first", "a", "b"].map((id) => [`${id}.main`, "old"])),
		},
		tasks: {
			*"*"(key) {
				yield read(key);
			},
		},
	});
	const { script } = box.model;
	box.model.script = (request) => (request.index < 2 ? script(request) : { status: 400 });
	await box.runs();
	box.model.script = script;
	await box.write({ "first.main": "new" });
	const { stderr, exitCode } = await box.piw(["resume", "last"]);
	expect([exitCode, stderr]).toEqual([0, expect.stringContaining("have changed: first.main.")]);
	expect(await again(box, { "b.main": "new" })).toEqual(["b.main", "first.main"]);
});
