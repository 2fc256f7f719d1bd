import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { graphFile, TRIPWIRE, useHost } from "../host.fixture.ts";

const including = (
	ref,
) => `import { defineWorkflow, includeWorkflow, checkpoint } from "@piw/engine";
export default defineWorkflow({
	name: "outer", startAt: "ask", nodes: { ask: checkpoint() },
	includes: { m: includeWorkflow({ workflow: "${ref}" }) }, edges: [{ from: "ask", to: "m" }],
});`;

it.each(["ts", "mts", "js", "mjs"])(
	"loads a .%s workflow and the files that it imports afresh for each run",
	async (extension) => {
		const head = `import { a } from "./a.mjs"; import b from "./b.json"; import { c as d } from "./c.js"; import e from "./e.cjs"; await 0;`;
		const files = (n) => ({
			"package.json": { type: "module" },
			[`workflows/w.workflow.${extension}`]: graphFile("w", `return [${n}, a, b.n, d, e.n];`, head),
			"workflows/a.mjs": `export const a = ${n};`,
			"workflows/b.json": { n },
			"workflows/c.ts": `export const c: number = ${n};`,
			"workflows/e.cjs": `module.exports = { n: ${n} };`,
		});
		const { piw, write } = await useHost(files(1));
		expect((await piw("run w")).data.finalOutput).toEqual([1, 1, 1, 1, 1]);
		await write(files(2));
		expect((await piw("run w")).data.finalOutput).toEqual([2, 2, 2, 2, 2]);
	},
);

it("serves the running engine under each of its names, and the project's own packages", async () => {
	const head = `import * as a from "@osolmaz/pi-workflows"; import * as b from "pi-workflows";
import { monitor } from "@osolmaz/pi-workflows/builtins"; import { formatRemaining } from "@piw/updates-core";
import { percentParser } from "@piw/shell-parser"; import own from "own";`;
	const body = `return [a.action === action, b.action === action, monitor.name, formatRemaining(1000), typeof percentParser, own];`;
	const { piw } = await useHost({
		"workflows/w.workflow.ts": graphFile("w", body, head),
		"node_modules/own/package.json": { name: "own", type: "module", exports: "./i.js" },
		"node_modules/own/i.js": "export default 7;",
	});
	expect((await piw("run w")).data.finalOutput).toEqual([
		true,
		true,
		"monitor",
		"1s",
		"function",
		7,
	]);
});

it("shows the author's file and line for a failure, with a BOM and CRLF too", async () => {
	const source = graphFile("w", 'throw new Error("boom");', "\ninterface Gone {\n\ta: 1;\n}");
	const { piw } = await useHost({
		"workflows/w.workflow.ts": `\ufeff${source.replaceAll("\n", "\r\n")}`,
	});
	expect((await piw("run w")).exitCode).toBe(1);
	expect((await piw("inspect last --failures")).text).toMatch(/boom\n +in .*w\.workflow\.ts:7:/);
});

it.each([
	["a syntax error", "const a = 1;\n\nconst = 2;", { line: 3, column: 7 }],
	["a throw while loading", '\nthrow new Error("no");', { line: 2, message: "no" }],
	["a missing import", 'import "./gone.ts";', { message: "Cannot find module './gone.ts'" }],
	[
		"no default export",
		"export const a = 1;",
		{ message: expect.stringContaining("export default") },
	],
	[
		"a bundled graph that does not exist",
		'import { monitr } from "pi-workflows/builtins";\nexport default monitr;',
		{
			line: 1,
			column: 10,
			message: '"pi-workflows/builtins" has no export "monitr". Did you mean "monitor"?',
		},
	],
	[
		"a missing name that only a node uses",
		graphFile("w", "return nothing;", '\nimport { nothing } from "node:os";'),
		{ line: 2, message: '"node:os" has no export "nothing".' },
	],
	[
		"a default export that is no workflow",
		"export default () => 1;",
		{ message: expect.stringContaining("is not a workflow") },
	],
	["UTF-16", "e\0x\0", { message: "w.workflow.ts is UTF-16. Save it as UTF-8." }],
	[
		"an unknown node",
		graphFile("w").replace('startAt: "only"', 'startAt: "first"'),
		{ message: expect.stringContaining("first") },
	],
])("reports %s as an issue of the file", async (_, source, issue) => {
	const { piw } = await useHost({ "workflows/w.workflow.ts": source });
	expect(await piw("validate w")).toMatchObject({
		exitCode: 2,
		data: { ok: false, issues: [{ file: "workflows/w.workflow.ts", ...issue }] },
	});
	expect((await piw("run w")).exitCode).toBe(2);
});

it("finds an include by name, or by a path from the file that includes it", async () => {
	const { piw } = await useHost({
		"workflows/named.workflow.ts": including("inner"),
		"workflows/inner.workflow.ts": graphFile("inner"),
		"workflows/pathed.workflow.ts": 'export { default } from "../lib/outer.ts";',
		"lib/outer.ts": including("./child.js"),
		"lib/child.ts": graphFile("child"),
		"workflows/loop.workflow.ts": including("loop"),
	});
	expect((await piw("graph named")).text).toContain("only");
	expect((await piw("validate pathed")).text).toBe("outer is valid.");
	expect((await piw("validate loop")).text).toContain("cycle");
});

it("refuses to go on once an imported or included file has changed, and runs none of it", async () => {
	const inner = graphFile("inner", "return n;", 'import { n } from "./n.ts";');
	const { piw, write, project } = await useHost({
		".pi/workflows/outer.workflow.ts": including("inner"),
		".pi/workflows/inner.workflow.ts": inner,
		".pi/workflows/n.ts": "export const n = 1;\n",
	});
	expect((await piw("run outer")).exitCode).toBe(3);
	await write({ ".pi/workflows/n.ts": `${TRIPWIRE} export const n = 2;` });
	expect((await piw("answer last yes")).error.code).toBe("workflow_changed");
	expect(existsSync(join(project, "imported"))).toBe(false);
	rmSync(join(project, ".pi/workflows/outer.workflow.ts"));
	expect((await piw("answer last yes")).text).toContain("Put it back at .pi/workflows/outer");
	await write({
		".pi/workflows/outer.workflow.ts": including("inner"),
		".pi/workflows/n.ts": "export const n = 1;\r\n",
	});
	expect((await piw("answer last yes")).data.finalOutput).toMatchObject({ output: 1 });
});

it("ties a bundled run to no path and no version of the install", async () => {
	const { piw, host } = await useHost();
	const { runId } = (await piw("run find-duplicates")).data;
	expect(host.engine.runs.setup(runId).metadata).toMatchObject({
		source: "builtin:find-duplicates.workflow.ts",
		hashes: [],
	});
});

it("refuses a file in Latin-1, whose accents it would lose", async () => {
	const { piw, project } = await useHost();
	writeFileSync(join(project, "w.workflow.ts"), graphFile("w", 'return "café";'), "latin1");
	expect((await piw("run w.workflow.ts")).text).toContain("older encoding. Save it as UTF-8.");
});

it("takes no type, and no name in a circle of imports, for a missing import", async () => {
	const head = `import { WorkflowNode } from "@piw/engine"; import { Shape, a } from "./a.ts"; export { Shape }; let node: WorkflowNode;`;
	const { piw } = await useHost({
		"workflows/w.workflow.ts": graphFile("w", "return a();", head),
		"workflows/a.ts": `import { b } from "./b.ts"; export * from "./c.ts"; export interface Shape {} export const a = () => b(); export const n = 7; export class K { k = 2; }`,
		"workflows/b.ts": `import { n, f, K } from "./a.ts"; export const b = () => n + f() + new K().k;`,
		"workflows/c.ts": "export function f() { return 1; }",
	});
	expect((await piw("run w")).data.finalOutput).toBe(10);
});
