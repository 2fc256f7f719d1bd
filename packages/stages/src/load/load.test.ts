import { symlinkSync } from "node:fs";
import { posix, win32 } from "node:path";
import { listAgents, problemsWith } from "@piw/tasks/internal";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
	createProject,
	DIAMOND,
	fanOut,
	helper,
	reduce,
	SPEC,
	single,
	spec,
} from "../project.fixture.ts";
import { fileRef } from "../spec/field-shapes.ts";
import { formatIssue, WorkflowValidationError } from "../spec/issues.ts";
import { readJsonFile } from "./json-file.ts";
import { loadStageWorkflow } from "./load.ts";

const messages = async (workflow, files) =>
	(await createProject(workflow, files).validate()).issues.map(formatIssue).join("\n");
const compiled = async (project) => JSON.parse((await project.load()).documents["compiled.json"]);
const loop = (stages, more = {}) => ({
	id: "fix",
	type: "loop",
	maxRounds: 2,
	until: { stage: "b", path: "$.ok", equals: true },
	stages,
	...more,
});
const dag = (stages, more = {}) => ({ id: "d", type: "dag", stages, ...more });

describe("reading a spec", () => {
	const text = JSON.stringify(spec([single("a", { prompt: "Café" })]), null, 2);

	it("reads a file with a BOM and CRLF like a clean one", async () => {
		const project = createProject(`\ufeff${text.replaceAll("\n", "\r\n")}`);
		expect((await compiled(project)).stages[0].prompt).toBe("Café");
	});

	it.each([
		["a trailing comma", text.replace('"Café"', '"Café",'), ":8:25  JSON allows no trailing comma"],
		["a comment", text.replace("{", "{ // note"), ":1:3  JSON allows no comments"],
		["smart quotes", text.replace('"Café"', "“Café”"), ":8:19  these are smart quotes"],
		["single quotes", text.replace('"Café"', "'Café'"), "double quotes"],
		["a no-break space", text.replace(": 1", ":\u00a01"), "no-break"],
		["UTF-16", Buffer.from(`\ufeff${text}`, "utf16le"), "UTF-16"],
		["Latin-1", Buffer.from(text, "latin1"), "not UTF-8"],
		["YAML", "# flow\nschemaVersion: 1\n", "YAML"],
		["a code fence", `\`\`\`json\n${text}\n\`\`\``, "code fence"],
		["an empty file", "\n", "empty"],
		["a repeated key", text.replace("{", '{"schemaVersion": 1,'), "appears twice"],
		["deep nesting", "[".repeat(100_000), "deeper than 100"],
	])("names %s as the cause", async (_, content, cause) => {
		const { issues } = await createProject(content).validate();
		expect(issues.map(formatIssue)).toEqual([expect.stringContaining(cause)]);
	});

	it("agrees with JSON.parse on what is JSON, wherever a slip is made", async () => {
		const project = createProject(text);
		const slip = fc.constantFrom(
			"",
			",",
			'"',
			"\\",
			"}",
			"]",
			"{",
			"//",
			"\n",
			"\t",
			"0",
			"\u2028",
			"\v",
		);
		const property = fc.asyncProperty(
			fc.nat(text.length),
			fc.nat(2),
			slip,
			async (at, cut, put) => {
				const typed = text.slice(0, at) + put + text.slice(at + cut);
				project.write(SPEC, typed);
				const { value, issues } = await readJsonFile(project.path(SPEC));
				const expected = await Promise.resolve(typed)
					.then(JSON.parse)
					.catch(() => undefined);
				expect([value, issues.length > 0]).toEqual([expected, expected === undefined]);
			},
		);
		await fc.assert(property, { seed: 1, numRuns: 200 });
	});
});

describe("validating", () => {
	it("reports shape, reference, agent and file problems at once, each with its place", async () => {
		const project = createProject(
			spec(
				[
					single("review", { promt: "x", thinkng: "low", maxRuntimeMs: 0 }),
					reduce("merge", "reveiw", { agent: "scuot" }),
					{ id: "broken", type: "foreach" },
					helper("audit", "./audit.mjs", { from: "broken" }),
				],
				{ defaults: [] },
			),
			{ "./audits.mjs": "" },
		);
		const error = await project.load().catch((thrown) => thrown);
		expect(error).toBeInstanceOf(WorkflowValidationError);
		expect(
			error.message.replaceAll(SPEC, "").replaceAll("$.artifactGraph.", "").split("\n"),
		).toEqual([
			":3:3  $.defaults: must be an object.",
			':10:9  stages[0].promt: unknown key "promt". Did you mean "prompt"?',
			':11:9  stages[0].thinkng: unknown key "thinkng". Did you mean "thinking"?',
			":12:9  stages[0].maxRuntimeMs: must be a positive integer.",
			':18:9  stages[1].from: no stage "reveiw". Did you mean "review"?',
			':19:9  stages[1].agent: no agent "scuot". Did you mean "scout"?',
			":21:7  stages[2].from: is required.",
			":21:7  stages[2].each: is required.",
			':28:11  stages[3].support.uses: no file "./audit.mjs". Did you mean "audits.mjs"?',
		]);
	});

	it.each([
		[[single("a"), single("a")], "already called"],
		[[single("a", { from: "a" })], "cannot depend on itself"],
		[[single("a", { after: "b" }), single("b", { from: "a" })], "cycles"],
		[[single("a"), reduce("b", ["a", "a"])], "listed twice"],
		[[{ id: "a", type: "transform" }], "support.uses"],
		[[{ id: "a", type: "parallel" }], '"after": []'],
		[[single("a", { fast: "on" })], "not supported"],
		[[single("a", { profileRole: "planning" })], '"profileRole" is a later'],
		[[single("a", { each: { prompt: "x" } })], "does not belong on a single stage"],
		[[single("a", { role: "critic" })], 'no role "critic"'],
		[[single("a", { tools: ["bash"] })], "can only narrow"],
		[[single("a", { tools: ["workflow"] })], "cannot be given"],
		[
			[single("a", { tools: [{ name: "read", optional: true, fallbackTools: ["bash"] }] })],
			"can only narrow",
		],
		[[single("a", { output: { controlSchema: "../x.json" } })], "inside the bundle"],
		[[single("a", { output: { controlSchema: "./a/../../x.json" } })], "inside the bundle"],
		[[single("a"), fanOut("b", "a", { from: { source: "a", path: "$.x[0]" } })], "dot path"],
		[
			[
				single("a"),
				fanOut("b", "a", { from: { source: "a", path: "$.x", streaming: { enabled: true } } }),
			],
			"output.partial.paths",
		],
		[
			[single("a"), single("b", { after: "a", inputPolicy: { requiredReads: ["a.control"] } })],
			"not a source",
		],
		[
			[
				single("a"),
				single("b", {
					inputPolicy: { requiredReads: [{ source: "a", artifact: "refs", maxItems: 1 }] },
				}),
			],
			'need a "path"',
		],
		[
			[
				single("a"),
				single("b", { inputPolicy: { artifactAccess: "none", requiredReads: ["a.raw"] } }),
			],
			"hides the sources",
		],
		[[single("a"), single("b", { when: { stage: "a", path: "$.x" } })], "needs one of"],
		[[dag([single("a"), single("b")])], "ends in a and b"],
		[[single("x"), dag([single("a", { from: "x" })])], "in this dag"],
		[[dag([single("a")], { prompt: "x" })], "does not belong on a dag"],
		[[dag([loop([single("a"), single("b")])])], "top level"],
		[[loop([single("b")])], "at least two"],
		[[loop([single("b"), single("c")])], "last stage"],
		[[loop([single("a"), single("b", { from: "a" })])], "order listed"],
		[[loop([fanOut("a", "x"), single("b")])], "only single, reduce, shell, checkpoint and support"],
		[
			[{ id: "a", type: "dynamic", dynamic: { uses: "./c.mjs", budget: { maxAgent: 1 } } }],
			'"maxAgents"?',
		],
	])("refuses %j", async (stages, message) => {
		expect(await messages(spec(stages))).toContain(message);
	});

	it("refuses a loop with no limit by name", async () => {
		const endless = loop([single("a"), single("b")], { maxRounds: null });
		expect(await messages(spec([endless]))).toContain("maxRounds: null, for no limit, is a later");
	});

	it("points into a control schema at each fault", async () => {
		const schema = {
			properties: { pattern: { type: "strng" }, a: { $ref: "#/x" }, b: { pattern: "(" } },
		};
		const found = await messages(spec([single("a", { output: { controlSchema: "./s.json" } })]), {
			"./s.json": schema,
		});
		expect(found.split("\n")).toEqual([
			expect.stringMatching(/s\.json:4:7 .*Did you mean "string"/),
			expect.stringMatching(/s\.json:7:7 .*leads to no schema/),
			expect.stringMatching(/s\.json:10:7 .*cannot use this pattern/),
		]);
	});

	it("keeps file references and imports inside the bundle, through links too", async () => {
		const project = createProject(spec([helper("a", "./link.mjs"), helper("b", "./b.mjs")]), {
			"outside.mjs": "",
			"./b.mjs": 'import "../../outside.mjs";',
		});
		symlinkSync(project.path("outside.mjs"), project.path("./link.mjs"));
		const { issues } = await project.validate();
		expect(issues.map(({ message }) => message)).toEqual([
			expect.stringContaining("leads outside the bundle"),
			expect.stringContaining("is outside the bundle"),
		]);
	});

	it.each([
		["const a = 1;\r\n\tconst = 2;", "lib/é b.mjs:2:8  SyntaxError: Unexpected token"],
		["export { a };", "lib/é b.mjs:1:10  SyntaxError: Export 'a' is not defined."],
		['import "./gone.mjs";', 'lib/é b.mjs  imports "./gone.mjs", which does not exist.'],
		['\ufeff#!/bin/node\n// import "./gone.mjs"\nimport "pkg"; await 1; throw new Error();', ""],
	])("compiles what a helper imports, and runs none of it: %j", async (code, issue) => {
		const files = { "./h.mjs": 'import "./lib/é b.mjs";', "./lib/é b.mjs": code };
		expect(await messages(spec([helper("h", "./h.mjs")]), files)).toBe(
			issue && `workflows/flow/${issue}`,
		);
	});

	it("accepts a file reference only if it stays in the bundle", async () => {
		const steps = fc.array(fc.constantFrom(".", "..", "...", "/", "/", "\\", "a", "C:", " ", "\n"));
		const property = fc.property(fc.constantFrom("./", ""), steps, (start, parts) => {
			const ref = `${start}${parts.join("")}.json`;
			const isAccepted = problemsWith(fileRef("json"), ref).length === 0;
			const staysInside = [posix, win32].every((path) =>
				path.resolve("/b", ref).startsWith(path.resolve("/b") + path.sep),
			);
			expect(!isAccepted || staysInside, ref).toBe(true);
		});
		await fc.assert(property, { seed: 1, numRuns: 1000 });
	});

	it("previews an unclassified tool as a block, and warns of keys with no effect", async () => {
		const project = createProject(
			spec(
				[single("a", { agent: "x", maxItems: 2, worktreePolicy: "off", worktreeSetup: "true" })],
				{},
				{ maxConcurrency: 99 },
			),
			{
				".pi/agents/x.md": "---\ntools: [read, scrape]\n---\n",
			},
		);
		const { ok, warnings, workflow } = await project.validate();
		expect(ok).toBe(true);
		expect(workflow.blocked).toMatchObject([{ stage: "a", detail: "needs_attention" }]);
		expect(warnings.map(({ message }) => message)).toEqual([
			expect.stringContaining("will be blocked"),
			"has no effect on a single stage.",
			"has no effect on a stage that gets no worktree.",
			"is capped at 16.",
		]);
	});

	it("reports, and never throws, whatever value stands at whatever place", async () => {
		const whole = structuredClone(DIAMOND);
		whole.artifactGraph.stages.push(loop([single("a"), single("b")], { onExhausted: single("c") }));
		const places = (node, at = []) =>
			typeof node === "object"
				? Object.keys(node).flatMap((key) => [[...at, key], ...places(node[key], [...at, key])])
				: [];
		const project = createProject(whole);
		const property = fc.asyncProperty(
			fc.constantFrom(...places(whole)),
			fc.option(fc.jsonValue({ maxDepth: 2 }), { nil: undefined }),
			async (at, value) => {
				const changed = structuredClone(whole);
				at.slice(0, -1).reduce((node, key) => node[key], changed)[at.at(-1)] = value;
				project.write(SPEC, changed);
				const { ok, issues } = await project.validate();
				expect(ok).toBe(issues.length === 0);
				expect(issues.every(({ line }) => line > 0)).toBe(true);
			},
		);
		await fc.assert(property, { seed: 1, numRuns: 150 });
	});
});

describe("compiling", () => {
	it("outlines a workflow, with a dag's children inheriting its edges", async () => {
		const { outline, name, warnings, hasCode } = await createProject(DIAMOND).load();
		expect({ name, warnings, hasCode }).toEqual({ name: "flow", warnings: [], hasCode: false });
		expect(outline.edges.map(({ from, to, kind }) => `${from} ${kind} ${to}`)).toEqual([
			"plan data scan",
			"plan order review",
			"scan data merge",
			"review data merge",
			"merge data analysis.scan",
			"analysis.scan order analysis.review",
			"analysis.scan data analysis.final",
			"analysis.review data analysis.final",
			"analysis.final data report",
		]);
	});

	it("snapshots only the files that a loose spec reaches", async () => {
		const project = createProject(DIAMOND, {
			"workflows/loose.json": spec([helper("a", "./a.mjs")]),
			"workflows/a.mjs": 'import "./lib/b.mjs";',
			"workflows/lib/b.mjs": 'new URL("../data.bin", import.meta.url);',
			"workflows/data.bin": Uint8Array.of(0xff, 0xfe),
		});
		const { documents, hasCode } = await loadStageWorkflow("workflows/loose.json", project);
		expect(hasCode).toBe(true);
		expect(Object.keys(documents).sort()).toEqual([
			"bundle.base64/data.bin",
			"bundle/a.mjs",
			"bundle/lib/b.mjs",
			"bundle/loose.json",
			"compiled.json",
			"spec.json",
		]);
	});

	it("takes a role from an agent's knowledge sections, never its output format", async () => {
		const body =
			"## Rules of thumb\nBe exact.\n```\n# Not a heading\n```\n### Output Format\nXML.\n## Hobbies\nChess.";
		const roles = {
			a: { fromAgent: "x", prompt: "Own." },
			b: { fromAgent: "x", includeSections: ["hobbies", "Output Format"], maxChars: 12 },
		};
		const workflow = await createProject(spec([single("a")], { roles }), {
			".pi/agents/x.md": body,
		}).load();
		expect(workflow.roles).toMatchObject([
			{ text: "## Rules of thumb\nBe exact.\n```\n# Not a heading\n```\n\nOwn.", truncated: false },
			{ text: "## Hobbies\nC", truncated: true },
		]);
	});

	it("lends a broader tool object's details to a plain name, but not over a built-in class", async () => {
		const tools = [
			{ name: "scrape", classification: "read-only", extensions: ["pkg"] },
			{ name: "bash", classification: "read-only" },
		];
		const project = createProject(
			spec([single("a", { tools: ["scrape"] }), single("b")], {
				defaults: { agent: "x", readOnly: true, tools },
			}),
			{ ".pi/agents/x.md": "---\ntools:\n  - scrape\n  - bash\n---\n" },
		);
		const [a, b] = (await compiled(project)).stages;
		expect(a.agent.tools).toEqual([tools[0]]);
		expect([a.agent.worktree, b.agent.worktree]).toEqual([undefined, { fromUpstream: false }]);
	});
});

describe("finding agents", () => {
	it("prefers the project's, then the user's, then the bundled ones", async () => {
		const { cwd, path } = createProject(DIAMOND, {
			"user/scout.md": "User",
			"user/team/lint.MD":
				"\ufeff---\r\nname: linter\r\npackage:\u00a0acme\r\ndescription: Use when: asked\r\ntools:\r\n- read\r\n---\r\nBody\r\n",
			"bundled/scout.md": "Bundled",
			"bundled/researcher.md": "---\nreadOnly: maybe\n---",
		});
		const folders = { cwd, userAgentsDir: path("user"), bundledAgentsDir: path("bundled") };
		expect(await listAgents(folders)).toMatchObject([
			{ name: "editor" },
			{ name: "scout", scope: "project", tools: ["read", "grep", "find", "ls"] },
			{
				aliases: ["team.lint", "linter", "acme.linter"],
				description: "Use when: asked",
				tools: ["read"],
				systemPrompt: "Body",
			},
			{ name: "researcher", scope: "bundled", problem: "readOnly: must be true or false." },
		]);
		expect((await listAgents({ ...folders, ignoreProject: true }))[0]).toMatchObject({
			name: "scout",
			scope: "user",
		});
	});

	it("takes a file's own name before the name that another declares", async () => {
		const { cwd } = createProject(DIAMOND, {
			".pi/agents/old.md": "---\nname: scout\ndescription: [draft]\n---",
		});
		expect(await listAgents({ cwd })).toMatchObject([
			{},
			{ aliases: ["old"], description: "[draft]" },
			{ aliases: ["scout"] },
		]);
	});

	it.each([
		["not UTF-8", Buffer.from("Café", "latin1")],
		["not UTF-8", Buffer.from("Cafe", "utf16le")],
		["no closing ---", "---\ntools: read\nYou read code."],
		["without quotes", '---\nreadOnly: "true"\n---'],
		["limit of 1 MiB", "x".repeat(2 ** 20 + 1)],
	])("refuses an agent's file with the words %j", async (cause, content) => {
		expect(await messages(spec([single("a")]), { ".pi/agents/scout.md": content })).toContain(
			cause,
		);
	});
});

describe("limits", () => {
	const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));

	it.each([
		["limit of 8 MiB", () => [" ".repeat(8 * 2 ** 20 + 1)]],
		["limit of 1000 stages", () => [spec(many(1001, (n) => single(`s${n}`)))]],
		["32 MiB", () => [spec([single("a")]), { "./data": new Uint8Array(32 * 2 ** 20) }]],
		[
			"2000 files",
			() => [spec([single("a")]), Object.fromEntries(many(2000, (n) => [`./${n}`, ""]))],
		],
	])("refuses what is past the %s", async (limit, make) => {
		expect(await messages(...make())).toContain(limit);
	});

	it("accepts 1,000 stages, and dags nested as deep as a file may be", async () => {
		const deep = many(47, () => 0).reduce((inner) => dag([inner]), single("a"));
		const project = createProject(spec([deep, ...many(999, (n) => single(`s${n}`))]));
		expect((await compiled(project)).stages).toHaveLength(1000);
	});
});
