import { expect, it } from "vitest";
import { dryRunStageWorkflow } from "./dry-run.ts";
import { createProject, DIAMOND, fanOut, helper, reduce, single, spec } from "./project.fixture.ts";

async function dryRun(workflow, files, options) {
	const project = createProject(workflow, files);
	return dryRunStageWorkflow(await project.load(), { cwd: project.cwd, ...options });
}

const output = { controlSchema: "./s.json" };
const SCHEMA = {
	type: "object",
	additionalProperties: false,
	required: ["schema", "digest", "items"],
	properties: {
		schema: { const: "plan-v1" },
		digest: { type: "string" },
		items: {
			type: "array",
			minItems: 3,
			items: {
				allOf: [
					{ properties: { id: { type: "string", maxLength: 4 } } },
					{ required: ["rank"], properties: { rank: { type: "integer", minimum: 4.5 } } },
				],
			},
		},
		pair: {
			type: ["null", "array"],
			items: [{ enum: ["x", "y"] }, { type: "string", minLength: 40 }],
		},
		either: { oneOf: [{ type: "integer" }, { type: "number" }, { type: "boolean" }] },
	},
};

it("runs a spec with no schemas from end to end, and sizes each prompt", async () => {
	const { view, prompts, warnings } = await dryRun(DIAMOND);
	expect(view).toMatchObject({ status: "completed", dryRun: true, usage: { tokens: 0 } });
	expect(prompts).toHaveLength(9);
	expect(prompts.every(({ chars, systemChars }) => chars > 300 && systemChars === 14)).toBe(true);
	expect(warnings).toEqual([]);
});

it("generates outputs that fit a schema, runs helpers and makes no worktree", async () => {
	const stages = [
		single("plan", { output }),
		fanOut("edit", "plan", { agent: "editor" }),
		helper("count", "./h.mjs"),
	];
	const files = {
		"./s.json": SCHEMA,
		"./h.mjs":
			"export default ({ sources, context }) => ({ n: Object.keys(sources).length, dry: context.dryRun });",
	};
	expect((await dryRun(spec(stages), files)).view).toMatchObject({
		status: "completed",
		finalOutput: { n: 3, dry: true },
	});
});

it("finds paths that the schema does not have", async () => {
	const second = async (stage) =>
		dryRun(spec([single("plan", { output }), stage]), { "./s.json": SCHEMA });
	const fan = await second(fanOut("b", "plan", { from: { source: "plan", path: "$.itmes" } }));
	expect(fan.view.reason.message).toContain('Did you mean "$.items"?');
	const read = await second(
		reduce("b", "plan", {
			inputPolicy: { requiredReads: [{ source: "plan", artifact: "control", path: "$.nope" }] },
		}),
	);
	expect(read.view.reason.message).toContain("nothing at $.nope");
	const quiet = await second(
		reduce("b", "plan", {
			sourceProjection: { include: ["$.nope"] },
			when: { stage: "plan", path: "$.digest", notEquals: "" },
		}),
	);
	expect(quiet.warnings).toEqual(["b: the projection finds nothing at $.nope."]);
});

it("takes outputs from the fixtures beside the spec, by task or by stage", async () => {
	const fixtures = {
		plan: { items: [{ id: "a" }, { id: "b" }] },
		check: { ok: true },
		"check.b": { control: { ok: false }, analysis: "No." },
	};
	const { controls } = await dryRun(spec([single("plan"), fanOut("check", "plan")]), {
		"./spec.fixtures.json": fixtures,
	});
	expect(controls).toMatchObject({ "check.a": { ok: true }, "check.b": { ok: false } });
});

it("holds a fixture to the schema, and refuses one for no stage", async () => {
	const run = (fixtures) =>
		dryRun(spec([single("plan", { output })]), { "./s.json": SCHEMA }, { fixtures });
	expect((await run({ plan: { schema: "plan-v1", items: [] } })).view.reason.message).toContain(
		"control.items must NOT have fewer than 3",
	);
	await expect(run({ plna: {} })).rejects.toThrow('Did you mean "plan"?');
	await expect(run({ plan: { control: {}, anaylsis: "x" } })).rejects.toThrow(
		'Did you mean "analysis"?',
	);
});

it("warns of a fixture for an item that never comes", async () => {
	const fixtures = { plan: { items: [{ id: "parser" }] }, "check.praser": {} };
	const { warnings } = await dryRun(
		spec([single("plan"), fanOut("check", "plan")]),
		{},
		{ fixtures },
	);
	expect(warnings).toEqual([
		'No task used the fixture "check.praser". Did you mean "check.parser"?',
	]);
});
