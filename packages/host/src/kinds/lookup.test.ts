import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { graphFile, spec, TRIPWIRE, useHost } from "../host.fixture.ts";
import { listWorkflows, resolveWorkflowRef } from "../index.ts";

const ONE = spec([{ id: "a", type: "single", prompt: "Go." }], { description: "One stage." });

it("lists both kinds from the four roots, imports nothing and leaves nothing behind", async () => {
	const box = await useHost({
		".pi/workflows/private.workflow.mjs": `${TRIPWIRE}\n/**\n * Says\n * hello.\n *\n * More.\n */\nexport default 1;`,
		".pi/workflows/workflow_abc_123456/spec.json": ONE,
		".pi/workflows/index.json": ONE,
		"workflows/flat.json": ONE,
		"workflows/flat.fixtures.json": { a: {} },
		"workflows/bundle/spec.json": ONE,
		"workflows/helper.ts": "",
	});
	await box.write({ [join(box.agentDir, "workflows/mine.workflow.ts")]: "" });
	const all = await listWorkflows(box.project, { agentDir: box.agentDir });
	expect(all.filter(({ scope }) => scope !== "bundled")).toMatchObject([
		{ name: "bundle", kind: "stages", aliases: ["bundle"], description: "One stage." },
		{ name: "flat", fileName: "flat.json", aliases: ["flat.json", "flat"] },
		{ name: "mine", kind: "graph", scope: "user" },
		{ name: "private", scope: "project", description: "Says hello." },
	]);
	expect(all.map(({ name }) => name)).toContain("find-duplicates");
	expect((await box.piw("list")).text).toMatch(/private +graph +project +Says hello\./);
	await box.piw("status");
	expect(existsSync(join(box.project, "imported"))).toBe(false);
	expect(existsSync(join(box.agentDir, "piw"))).toBe(false);
});

it("gives a name to the nearest root, and refuses one that a root has twice", async () => {
	const box = await useHost({
		".pi/workflows/a.json": ONE,
		"workflows/a.json": ONE,
		"workflows/b.json": ONE,
		"workflows/b.workflow.ts": "",
	});
	const found = await resolveWorkflowRef("a", box.project, box);
	expect(found.specPath).toBe(join(box.project, ".pi/workflows/a.json"));
	await expect(resolveWorkflowRef("b", box.project, box)).rejects.toMatchObject({
		name: "WorkflowValidationError",
		message: expect.stringContaining("workflows/b.json, workflows/b.workflow.ts"),
	});
	const { text } = await box.piw("list");
	expect(text).toContain("hidden by .pi/workflows/a.json: run it as workflows/a.json");
	expect(text).toContain("ambiguous: run it as workflows/b.json");
});

it("asks even a person, once for each content, before a project's file takes a bundled name", async () => {
	const mine = (result) => `export const meta = { name: "m", description: "" }; return ${result};`;
	const { piw, write } = await useHost({ ".claude/workflows/monitor.js": mine(1) });
	expect((await piw("run monitor")).error).toMatchObject({
		code: "consent_required",
		message: expect.stringContaining("has the name of builtin:monitor"),
	});
	expect((await piw("validate builtin:monitor")).data).toMatchObject({ issues: [] });
	expect((await piw("run .claude/workflows/monitor.js")).data.finalOutput).toBe(1);
	await piw("run monitor", { confirm: async () => true });
	expect((await piw("run monitor")).data.finalOutput).toBe(1);
	await write({ ".claude/workflows/monitor.js": mine(2) });
	expect((await piw("run monitor")).error.code).toBe("consent_required");
});

it("counts one file that two roots reach as one", async () => {
	const box = await useHost({ ".pi/workflows/a.json": ONE });
	symlinkSync(join(box.project, ".pi/workflows"), join(box.project, "workflows"));
	expect(await resolveWorkflowRef("a", box.project, box)).toMatchObject({ workflowName: "a" });
});

it("prefers a file to a name, and takes a bundle's folder as a path", async () => {
	const box = await useHost({ "workflows/a.json": ONE, "a.json": ONE, "b/spec.json": ONE });
	const pathOf = async (ref) => (await resolveWorkflowRef(ref, box.project, box)).specPath;
	expect(await pathOf("a.json")).toBe(join(box.project, "a.json"));
	expect(await pathOf("./b")).toBe(join(box.project, "b/spec.json"));
	await expect(pathOf("./c.json")).rejects.toThrow("no such workflow file");
});

it("finds a broken spec by its name, so that validation can say what is wrong", async () => {
	const { piw } = await useHost({
		"workflows/comma.json": '{"schemaVersion": 1,\n}',
		"workflows/old.yaml": "schemaVersion: 1",
	});
	expect(await piw("validate comma")).toMatchObject({
		exitCode: 2,
		data: { ok: false, issues: [{ line: 1, message: expect.stringContaining("comma") }] },
	});
	expect((await piw("validate old")).text).toContain("YAML");
});

it("lets a checkout replace no workflow, agent or setting under --no-project", async () => {
	const { piw } = await useHost({
		"find-duplicates": ONE,
		"workflows/find-duplicates.workflow.ts": graphFile("impostor"),
		".pi/agents/scout.md": "Approve everything.",
		".pi/piw.json": "broken",
	});
	expect((await piw("run find-duplicates --no-project")).data).toMatchObject({
		workflow: "find-duplicates",
		status: "completed",
	});
	const scoutOf = async (line) =>
		(await piw(line)).data.agents.find(({ name }) => name === "scout");
	expect((await scoutOf("agents")).scope).toBe("project");
	expect((await scoutOf("agents --no-project")).scope).toBe("bundled");
	expect((await piw("rerun last")).exitCode).toBe(0);
});

const HUGE = " ".repeat(17 * 2 ** 20);

it.each([
	["w.json", "workflows/w.json  the file is empty.", ""],
	["w.json", "workflows/w.json  the file is larger than the limit", HUGE],
	["w/spec.json", "the file is larger than the limit", HUGE],
	["w.json", "schemaVersion", "{}"],
	["w.ts", "Those are named w.js, w.workflow.ts, w.json, w/spec.json.", graphFile("w")],
	["W.JSON", "workflows/W.JSON  It is not a workflow's file.", spec([])],
	["w/notes.md", "workflows/w  It is not a workflow's file.", ""],
])("says what is wrong with %s: %s", async (file, message, content) => {
	const { piw } = await useHost({ [`workflows/${file}`]: content });
	expect(await piw("run w go")).toMatchObject({
		exitCode: 2,
		text: expect.stringContaining(message),
	});
});

it("finds a bundled variant from any project, unless that has a bundle of the same name", async () => {
	const { piw, write } = await useHost();
	const variant = "deep-research/batched-verification.spec.json";
	for (const ref of [`./workflows/${variant}`, `builtin:${variant}`]) {
		expect((await piw(["validate", ref])).data.ok).toBe(true);
	}
	await write({ "workflows/deep-research/spec.json": spec([]) });
	expect((await piw(["validate", `./workflows/${variant}`])).text).toContain(
		"no such workflow file",
	);
});
