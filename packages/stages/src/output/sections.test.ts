import * as fc from "fast-check";
import { expect, it } from "vitest";
import { DEFAULT_OUTPUT } from "../compile/data-rules.ts";
import { compileContract } from "./contract.ts";
import { createPartialScanner } from "./partial.ts";
import { formatSections, parseSections } from "./sections.ts";

const [C, A, R] = ['<control>{"a":1}</control>', "<analysis>x</analysis>", "<refs>[]</refs>"];
const parse = (text, rules = {}) => parseSections(text, { ...DEFAULT_OUTPUT, ...rules });
const partial = (items, path = "$.items") =>
	`<partial-control>${JSON.stringify({ schema: "workflow-partial-output-v1", path, items })}</partial-control>`;

it("is not confused by tags inside JSON strings or quoted in the analysis", () => {
	const tags = ["control", "analysis", "refs", "partial-control"].flatMap((name) => [
		`<${name}>`,
		`</${name}>`,
	]);
	const noisy = fc
		.array(fc.constantFrom(...tags, '"', "\\", "[]", " ", "x"))
		.map((parts) => parts.join(""));
	const property = fc.property(noisy, noisy, noisy, (inControl, quoted, inRefs) => {
		const sections = {
			control: { text: inControl },
			analysis: `As in <analysis>, ${quoted}.`,
			refs: [inRefs],
		};
		expect(parse(formatSections(sections))).toEqual({ sections, problems: [] });
	});
	fc.assert(property, { seed: 1, numRuns: 500 });
});

it.each([
	[`Here you go: ${C}${A}${R}`, "before <control>"],
	[`${C}${A}${R} Done!`, "follow </refs>"],
	[`${C}${R}${A}`, "<analysis> must follow"],
	[`${C}${C}${A}${R}`, "<analysis> must follow"],
	[`${C}${A}${A}${R}`, "exactly once"],
	[`${C}${A}${R}\n${C}${A}${R}`, "exactly once"],
	[`${C}${A}`, "<refs>"],
	[`${C}<analysis>x${R}`, "never closed"],
	[`<control>{"a":"}</control>${A}${R}`, "not valid JSON"],
	[`<control>[]</control>${A}${R}`, "JSON object"],
	[`${C}${A}<refs>{}</refs>`, "JSON array"],
	["", "no complete <control>"],
])("refuses %s", (text, problem) => {
	expect(parse(text).problems).toEqual([expect.stringContaining(problem)]);
});

it("lets optional sections be left out, and early items come first", () => {
	const rules = { analysisRequired: false, refsRequired: false };
	expect(parse(`${partial([{ id: "<control>" }])}\n${C}`, rules)).toEqual({
		sections: { control: { a: 1 }, analysis: "", refs: [] },
		problems: [],
	});
});

it("finds the same early items however the text is cut, and none that the analysis quotes", () => {
	const good = [{ id: "a", note: "</partial-control> <control>" }];
	const text = [
		partial([...good, { name: "no id" }, "text"]),
		partial([{ id: "x" }], "$.other"),
		"<partial-control>{oops}</partial-control>",
		partial([{ id: "b" }]),
		`${C}<analysis>${partial([{ id: "quoted" }])}</analysis>`,
	].join("\n");
	for (const size of [1, 2, 7, 50, text.length]) {
		const found = [];
		const scan = createPartialScanner(["$.items"], ({ items }) => found.push(...items));
		for (let at = 0; at < text.length; at += size) scan(text.slice(at, at + size));
		expect(found).toEqual([...good, { id: "b" }]);
	}
});

it("lists every breach of the contract, with its path", async () => {
	const controlSchema = {
		$schema: "https://json-schema.org/draft/2020-12/schema",
		required: ["verdict"],
		properties: { rows: { items: { enum: ["KEEP", "DROP"] } } },
	};
	const contract = await compileContract({
		...DEFAULT_OUTPUT,
		controlSchema,
		maxDigestChars: 3,
		minRefs: 2,
	});
	expect(
		contract({ control: { digest: "long", rows: ["KEEP", "no"] }, analysis: "", refs: [{}] })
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

it("turns locations into objects, unless the schema wants strings", async () => {
	const sections = {
		control: { rows: [{ locations: ["a.ts:12-20", "b.ts:3", "c.ts"] }] },
		analysis: "x",
		refs: [],
	};
	const controlSchema = {
		properties: { rows: { items: { properties: { locations: { items: { type: "string" } } } } } },
	};
	expect((await compileContract(DEFAULT_OUTPUT))(sections).sections.control.rows).toEqual([
		{ locations: [{ file: "a.ts", line: 12, lineEnd: 20 }, { file: "b.ts", line: 3 }, "c.ts"] },
	]);
	expect((await compileContract({ ...DEFAULT_OUTPUT, controlSchema }))(sections).sections).toEqual(
		sections,
	);
});
