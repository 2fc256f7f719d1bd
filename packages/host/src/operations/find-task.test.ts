import { expect, it } from "vitest";
import { spec, useHost } from "../host.fixture.ts";
import { findTask } from "./find-task.ts";

async function dryRun(files, line) {
	const box = await useHost(files);
	const { data, text } = await box.piw(line);
	expect(data.status, text).toBe("completed");
	return { ...box, find: (...args) => findTask(box.host.engine.runs, data.runId, ...args) };
}

it("finds a fan-out's task by its item, however that is typed", async () => {
	const paths = ["lib/reply.js", "lib/reply.json", "lib/Café.js", "A.js", "a.js"];
	const each = (id) => ({
		id,
		type: "foreach",
		agent: "scout",
		from: { source: "list", path: "$.files" },
		each: { prompt: "Look." },
	});
	const { find, piw } = await dryRun(
		{
			"workflows/w/spec.json": spec([
				{ id: "list", support: { uses: "./list.mjs" } },
				each("edit"),
				each("check"),
			]),
			"workflows/w/list.mjs": `export default () => ({ digest: "ok", files: ${JSON.stringify(paths.map((path) => ({ path })))} });`,
		},
		"run w --dry-run",
	);
	const inEdit = (name) => find(name, ({ group }) => group === "edit").key;
	expect(["lib/reply.js", ".\\LIB\\cafe\u0301.js", "A.js", "a.js"].map(inEdit)).toEqual(
		[1, 3, 4, 5].map((n) => `edit.item-00${n}`),
	);
	expect(["check.lib/reply.js", "check.lib/c", "list", "task-1"].map((n) => find(n).key)).toEqual([
		"check.item-001",
		"check.item-003",
		"list.main",
		"list.main",
	]);
	expect(() => find("lib/reply.js")).toThrow(/fits 2 tasks.*edit\.item-001 {2}lib\/reply\.js/s);
	// A preference never turns half a name into a guess.
	expect(() => find("edit.lib/re", ({ key }) => key === "edit.item-001")).toThrow("fits 2 tasks");
	expect(() => find(" ")).toThrow("has no task");
	expect((await piw("logs last edit.lib/reply.json")).data.key).toBe("edit.item-002");
	expect((await piw("logs last lib")).exitCode).toBe(2);
});

it("finds a script's task by its label, a word of it or its start", async () => {
	const script = `export const meta = { name: "s", description: "d" };
for (const label of ["fix: lib/a.js", "fix: lib/b.js", "summary"]) await agent(label, { label });`;
	const { find } = await dryRun({ "workflows/s.js": script }, "run s --dry-run");
	expect(["fix: lib/a.js", "lib/b.js", "sum"].map((name) => find(name).label)).toEqual([
		"fix: lib/a.js",
		"fix: lib/b.js",
		"summary",
	]);
});
