import * as fc from "fast-check";
import { expect, it } from "vitest";
import { compileContract } from "./contract.ts";
import { createPartialScanner } from "./partial.ts";
import { compileSchema } from "./schema.ts";
import { DEFAULT_OUTPUT, formatSections, parseSections } from "./sections.ts";

const [C, A, R] = ['<control>{"a":1}</control>', "<analysis>x</analysis>", "<refs>[]</refs>"];
const parse = (text, rules = {}) => parseSections(text, { ...DEFAULT_OUTPUT, ...rules });
const partial = (items, path = "$.items") =>
	`<partial-control>${JSON.stringify({ schema: "workflow-partial-output-v1", path, items })}</partial-control>`;

function scanned(text, size) {
	const found = [];
	const scan = createPartialScanner(["$.items"], ({ items }) => found.push(...items));
	for (let at = 0; at < text.length; at += size) scan(text.slice(at, at + size));
	return found;
}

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
		expect(scanned(text, size)).toEqual([...good, { id: "b" }]);
	}
});

it("finds every early item, whatever its text and wherever the stream is cut", () => {
	const note = fc.array(
		fc.constantFrom("</partial-control>", "<partial-control>", "<control>", '"', "\\", "\n", "😀"),
	);
	const property = fc.property(fc.array(note), fc.integer({ min: 1, max: 40 }), (notes, size) => {
		const items = notes.map((parts, n) => ({ id: `i${n}`, note: parts.join("") }));
		const text = `${items.map((item) => partial([item])).join("\n")}${C}${A}${R}`;
		expect(scanned(text, size)).toEqual(items);
		expect(parse(text).problems).toEqual([]);
	});
	fc.assert(property, { seed: 1, numRuns: 200 });
});

it("passes over an early block with a stray quote or endless nesting, and takes the next", () => {
	const deep = partial([{ id: "deep", rows: 0 }]).replace(
		"0",
		"[".repeat(50_000) + "]".repeat(50_000),
	);
	const text = [deep, partial([{ id: "x" }]).replace("x", '"x'), partial([{ id: "a" }])].join("\n");
	expect(scanned(text, 100)).toEqual([{ id: "a" }]);
	expect(parse(`${text}${C}${A}${R}`).problems).toEqual([]);
});

it("either reads any text or says what is wrong with it", () => {
	const pieces = [
		C,
		A,
		R,
		partial([]),
		"<control>",
		"</control>",
		"<analysis>",
		"</analysis>",
		"<refs>",
		"<partial-control>",
		'"',
		"x",
	];
	const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 6 }), (parts) => {
		const { sections, problems } = parse(parts.join(""));
		if (problems.length === 0) expect(parse(formatSections(sections)).sections).toEqual(sections);
		else expect(problems).not.toContain("");
	});
	fc.assert(property, { seed: 1, numRuns: 2000 });
});

// Work that grew with the square of these would take hours, and the test would be ended as hung.
it("gets through 10 MB of analysis, and 2 MB of broken early blocks", () => {
	const analysis = "</analysis> ".repeat(900_000).trim();
	expect(parse(`${C}<analysis>${analysis}</analysis>${R}`).sections.analysis).toBe(analysis);
	const broken = '<partial-control>\\"</partial-control>'.repeat(55_000);
	expect(scanned(broken, 40)).toEqual([]);
	expect(parse(`${broken}${C}${A}${R}`).problems).toEqual([]);
});

it("lets two parts of a schema have one $id", async () => {
	const properties = { a: { $id: "x", type: "string" }, b: { $id: "x", type: "number" } };
	const check = await compileSchema({ properties });
	expect(check({ a: "", b: "" }, "control")).toEqual(["control.b must be number"]);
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
