import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createPartialScanner } from "./partial.ts";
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

it("is not confused by tags inside JSON strings or quoted in the analysis", async () => {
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
		expect(parse(formatSections(sections))).toEqual({ sections, problems: [], mended: [] });
	});
	await fc.assert(property, { seed: 1, numRuns: 500 });
});

it.each([
	`Here you go: ${C}${A}${R}`,
	`I will give <control>, <analysis> and <refs>.\n${C}${A}${R}`,
	`${C}\nNow the reasons.\n${A}\n${R} Done!`,
	`\`\`\`xml\n${C}\n${A}\n${R}\n\`\`\``,
	`<control>\n\`\`\`json\n{"a":1}\n\`\`\`\n</control>${A}<refs>\n\`\`\`json\n[]\n\`\`\`\n</refs>`,
	`<control>{"a":1,}</control>${A}${R}`,
	`A draft: <control>{"a":0}</control></think>${C}${A}${R}`,
	`Thinking.</think>${C}${A}${R}`,
	`${C}<analysis>x${R}`,
])("mends %s, and says so", (text) => {
	const { sections, mended } = parse(text);
	expect(sections).toEqual({ control: { a: 1 }, analysis: "x", refs: [] });
	expect(mended).not.toEqual([]);
});

it.each([C + R + A, A + C + R, `<control>{"a":1}${A}<refs>[]`, `${C}${A}<refs></refs>`])(
	"reads %s",
	(text) => {
		expect(parse(text).sections).toEqual({ control: { a: 1 }, analysis: "x", refs: [] });
	},
);

it("takes bare JSON as the control only where nothing else is asked for", () => {
	const rules = { analysisRequired: false, refsRequired: false };
	expect(parse('```json\n{"a":1}\n```', rules).sections.control).toEqual({ a: 1 });
	expect(parse('{"a":1}').sections).toBeUndefined();
});

it.each([
	[`${C}${C}${A}${R}`, "exactly once"],
	[`${C}${A}${R}\nOn second thoughts:\n${C}${A}${R}`, "exactly once"],
	[`${C}${A}\nOn second thoughts:\n${C}${A}${R}`, "exactly once"],
	[`${C}${R}`, "no <analysis>"],
	[`${C}${A}<refs>["a.ts", "b`, "not valid JSON"],
	[`${C}${A}${A}${R}`, "exactly once"],
	[`${C}${A}${R}\n${C}${A}${R}`, "exactly once"],
	[`${C}${A}`, "<refs>"],
	[`${C}<analysis>x`, "never closed"],
	[`<control>{"a":"}</control>${A}${R}`, "not valid JSON"],
	[`<control>[]</control>${A}${R}`, "JSON object"],
	[`${C}${A}<refs>{}</refs>`, "JSON array"],
	["", "no visible text"],
	["I cannot help with that.", "no <control>"],
])("refuses %s", (text, problem) => {
	expect(parse(text).problems).toEqual([expect.stringContaining(problem)]);
});

it("lets optional sections be left out, and early items come first", () => {
	const rules = { analysisRequired: false, refsRequired: false };
	expect(parse(`${partial([{ id: "<control>" }])}\n${C}`, rules)).toEqual({
		sections: { control: { a: 1 }, analysis: "", refs: [] },
		problems: [],
		mended: [],
	});
});

it("finds the same early items however the text is cut, and none that the analysis quotes", () => {
	const good = [{ id: "a", note: "</partial-control> <control>" }];
	const text = [
		partial([...good, { name: "no id" }, "text"]),
		partial([{ id: "x" }], "$.other"),
		"<partial-control>{oops}</partial-control>",
		`<think>${partial([{ id: "draft" }])} then <control></think>`,
		partial([{ id: "b" }]),
		`${C}<analysis>${partial([{ id: "quoted" }])}</analysis>`,
	].join("\n");
	for (const size of [1, 2, 7, 50, text.length]) {
		expect(scanned(text, size)).toEqual([...good, { id: "b" }]);
	}
});

it("finds every early item, whatever its text and wherever the stream is cut", async () => {
	const note = fc.array(
		fc.constantFrom("</partial-control>", "<partial-control>", "<control>", '"', "\\", "\n", "😀"),
	);
	const property = fc.property(fc.array(note), fc.integer({ min: 1, max: 40 }), (notes, size) => {
		const items = notes.map((parts, n) => ({ id: `i${n}`, note: parts.join("") }));
		const text = `${items.map((item) => partial([item])).join("\n")}${C}${A}${R}`;
		expect(scanned(text, size)).toEqual(items);
		expect(parse(text).problems).toEqual([]);
	});
	await fc.assert(property, { seed: 1, numRuns: 200 });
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

it("either reads any text or says what is wrong with it", async () => {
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
	await fc.assert(property, { seed: 1, numRuns: 2000 });
});

// Work that grew with the square of these would take hours, and the test would be ended as hung.
it("gets through 10 MB of analysis, and 2 MB of broken early blocks", () => {
	const analysis = "</analysis> ".repeat(900_000).trim();
	expect(parse(`${C}<analysis>${analysis}</analysis>${R}`).sections.analysis).toBe(analysis);
	const broken = '<partial-control>\\"</partial-control>'.repeat(55_000);
	expect(scanned(broken, 40)).toEqual([]);
	expect(parse(`${broken}${C}${A}${R}`).problems).toEqual([]);
});
