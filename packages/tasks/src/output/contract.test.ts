import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { compileContract } from "./contract.ts";
import { EMITTED } from "./emitted.fixture.ts";
import { exampleOf } from "./example.ts";
import { compileSchema } from "./schema.ts";
import { inspectSchema } from "./schema-faults.ts";
import { DEFAULT_OUTPUT } from "./sections.ts";

const OWN = { schema: "s", digest: "d" };
const contractFor = (controlSchema) => compileContract({ ...DEFAULT_OUTPUT, controlSchema });
const answer = (control) => ({ control, analysis: "x", refs: [] });
const accept = (schema, value, name = "x") =>
	contractFor({ properties: { [name]: schema } }).accept(answer({ ...OWN, [name]: value }));
const PROSE = "The import drops every error that the parser throws.";

it("lets two parts of a schema have one $id", () => {
	const properties = { a: { $id: "x", type: "string" }, b: { $id: "x", type: "number" } };
	const { check } = compileSchema({ properties });
	expect(check({ a: "", b: "" }, "control")).toEqual(["control.b must be number"]);
});

it("lists every breach of the contract, with its path", () => {
	const controlSchema = {
		$schema: "https://json-schema.org/draft/2020-12/schema",
		required: ["verdict"],
		properties: { rows: { items: { enum: ["KEEP", "DROP"] } } },
	};
	const contract = compileContract({
		...DEFAULT_OUTPUT,
		controlSchema,
		maxDigestChars: 3,
		minRefs: 2,
	});
	expect(
		contract.check({ control: { digest: "long", rows: ["KEEP", "no"] }, analysis: "", refs: [{}] })
			.problems,
	).toEqual([
		"control.schema must be a non-empty string.",
		"control.digest has 4 characters, and the limit is 3.",
		"The analysis must not be empty.",
		"refs must have at least 2 entries.",
		"refs[0] must be a string, or have one of: url, ref, path, taskId, source.",
		"control must have required property 'verdict'",
		'control.rows[1] must be equal to one of the allowed values: ["KEEP","DROP"]',
	]);
});

it("turns locations into objects, unless the schema wants strings", () => {
	const sections = {
		control: { rows: [{ locations: ["a.ts:12-20", "b.ts:3", "c.ts"] }] },
		analysis: "x",
		refs: [],
	};
	const controlSchema = {
		properties: { rows: { items: { properties: { locations: { items: { type: "string" } } } } } },
	};
	expect(compileContract(DEFAULT_OUTPUT).check(sections).sections.control.rows).toEqual([
		{ locations: [{ file: "a.ts", line: 12, lineEnd: 20 }, { file: "b.ts", line: 3 }, "c.ts"] },
	]);
	expect(contractFor(controlSchema).check(sections).sections).toEqual(sections);
});

describe("a model's control", () => {
	it.each([
		[{ enum: ["KEEP", "NEEDS_HUMAN"] }, " Needs-human", "NEEDS_HUMAN"],
		[{ type: "integer" }, "122", 122],
		[{ enum: [1, 2] }, "2", 2],
		[{ type: ["number", "null"] }, "-0.50", -0.5],
		[{ type: "boolean" }, "False", false],
		[{ type: "string" }, 7, "7"],
		[{ type: "string" }, null, undefined],
		[{ type: "array", items: { type: "integer" } }, '["1",]', [1]],
		[{ maxLength: 30 }, PROSE, "The import drops every error…"],
		[
			{ maxLength: 20 },
			"解析器抛出的错误".repeat(4),
			`${"解析器抛出的错误".repeat(4).slice(0, 19)}…`,
		],
	])("is mended under %j: %j", (schema, given, wanted) => {
		const { sections, problems, mended } = accept(schema, given);
		expect([sections.control.x, problems]).toEqual([wanted, []]);
		expect(mended[0]).toMatch(/^control\.x: /);
	});

	it.each([
		[{ enum: ["Keep", "KEEP"] }, "keep"],
		[{ enum: ["KEEP", "DROP"] }, "keep it"],
		[{ enum: ["1", "2"] }, "-1"],
		[{ type: "integer" }, "12-20"],
		[{ type: "integer" }, ""],
		[{ type: "integer" }, "007"],
		[{ type: "integer" }, "1.5"],
		[{ type: "integer" }, "12345678901234567890"],
		[{ type: "boolean" }, "yes"],
		[{ type: "string" }, 1.1],
		[{ type: "array" }, "a, b"],
		[{ type: "array", maxItems: 1 }, [1, 2]],
		[{ maximum: 10 }, 11],
		[{ maxLength: 20 }, "src/import/parser/errors.ts"],
		[{ required: ["ok"], properties: { ok: { const: true } } }, {}],
		[{ required: ["n"], properties: { n: { type: "integer", default: 0 } } }, { n: null }],
		[{ anyOf: [{ type: "integer" }, { enum: ["1 "] }] }, "1"],
	])("is never guessed at under %j: %j", (schema, given) => {
		expect(accept(schema, given).problems).not.toEqual([]);
	});

	it("keeps a command whole, or refuses it", () => {
		const command = "git push origin main --force-with-lease --dry-run";
		expect(accept({ maxLength: 40 }, command, "fixCommand").problems).toHaveLength(1);
	});

	it("gets its constant schema and a digest that fits, but no digest that it lacks", () => {
		const controlSchema = { required: ["schema"], properties: { schema: { const: "plan-v1" } } };
		const contract = compileContract({ ...DEFAULT_OUTPUT, controlSchema, maxDigestChars: 20 });
		expect(contract.accept(answer({ digest: PROSE }))).toMatchObject({
			sections: { control: { schema: "plan-v1", digest: "The import drops…" } },
			problems: [],
		});
		expect(contract.accept(answer({})).problems).toEqual([
			"control.digest must be a non-empty string.",
		]);
	});

	it("is mended where a helper's is not", () => {
		const contract = contractFor({ properties: { n: { type: "integer" } } });
		expect(contract.check(answer({ ...OWN, n: "1" })).problems).toHaveLength(1);
	});
});

describe.each(Object.entries(EMITTED))("a schema from %s", (_name, schema) => {
	const report = {
		id: "123e4567-e89b-42d3-a456-426614174000",
		owner: "a@example.com",
		link: "https://example.com/a",
		at: "2030-01-02T03:04:05Z",
		ticket: "PIW-12",
		severity: "high",
		score: 0.5,
		place: { file: "a.ts", line: 3 },
		others: [{ file: "b.ts", line: 4 }],
		span: [1, 2],
		counts: { a: 5 },
		tree: { name: "a", children: [{ name: "12", children: [] }] },
		fix: { kind: "edit", lines: 2 },
	};
	const contract = contractFor(schema);

	it("loads without a word, and is met although it allows no other keys", () => {
		expect(inspectSchema(schema, true)).toEqual({ errors: [], warnings: [] });
		const sections = answer({ ...OWN, ...report });
		expect(contract.accept(sections)).toEqual({ sections, problems: [], mended: [] });
	});

	it.each([
		["id", "12"],
		["link", "not a link"],
		["at", "yesterday"],
		["ticket", "piw12"],
		["score", 1],
		["span", [1, "x"]],
		["counts", { a: 4 }],
		["tree", { name: "a", children: [{}] }],
		["fix", { kind: "edit" }],
		["extra", 1],
	])("is enforced on %s", (key, value) => {
		const { problems } = contract.accept(answer({ ...OWN, ...report, [key]: value }));
		expect(problems[0]).toContain(key);
	});

	it("gives the tidy control for any untidy one", async () => {
		const spoil = (value, dice, key) => {
			if (Array.isArray(value)) return value.map((item) => spoil(item, dice));
			if (typeof value === "object")
				return Object.fromEntries(Object.entries(value).map(([k, x]) => [k, spoil(x, dice, k)]));
			if (!dice.next().value) return value;
			if (key === "severity" || key === "kind") return value.toUpperCase();
			return typeof value === "number" ? String(value) : value === "12" ? 12 : value;
		};
		const property = fc.property(fc.array(fc.boolean(), { minLength: 40 }), (rolls) => {
			const dice = rolls.values();
			const untidy = { ...OWN, ...spoil(report, dice), note: null };
			expect(contract.accept(answer(untidy))).toMatchObject({ problems: [] });
			expect(contract.accept(answer(untidy)).sections.control).toEqual({ ...OWN, ...report });
		});
		await fc.assert(property, { seed: 1, numRuns: 50 });
	});

	it("has an example for a dry run", () => {
		const example = exampleOf(schema, { seed: "s", variant: 0 });
		expect(contract.check(answer({ ...OWN, ...example })).problems).toEqual([]);
	});
});

it.each([
	[
		{ properties: { a: { $ref: "#/$defs/Nope" } } },
		["properties", "a", "$ref"],
		"leads to no schema",
	],
	[{ $ref: "https://example.com/other.json" }, [], "Copy its target"],
	[{ $ref: "#" }, [], "cannot be used"],
	[
		{ properties: { a: { pattern: "(" } } },
		["properties", "a", "pattern"],
		"cannot use this pattern",
	],
	[{ properties: { a: { type: "strng" } } }, ["properties", "a", "type"], 'Did you mean "string"'],
	[{ type: "array" }, ["type"], "a control is an object"],
	[{ properties: { schema: { type: "object" } } }, ["properties", "schema"], "another name"],
])("names the fault in the schema %j", (schema, at, words) => {
	expect(inspectSchema(schema, true).errors).toEqual([
		{ at, message: expect.stringContaining(words) },
	]);
});

it("warns of a misspelt keyword, and of no other unknown one", () => {
	const { errors, warnings } = inspectSchema({ requried: ["a"], "x-order": 1 }, true);
	expect([errors, warnings]).toEqual([
		[],
		[{ at: ["requried"], message: expect.stringContaining('"required"') }],
	]);
});
