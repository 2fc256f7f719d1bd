import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { QuotableText } from "./quotable-text.js";

const RUNS = { seed: 14, numRuns: 400 };
const passage = (text, span) => span && text.slice(span.startOffset, span.endOffset);
const found = (text, quote, options) => passage(text, new QuotableText(text).find(quote, options));

const LOOP = "for (let i = 0; i <= items.length; i++) {";
const BLOCK = "if (!user) {\n\tif (!guest) log(user);\n\treturn null;\n}";

describe("what is forgiven", () => {
	it.each([
		["He said “ﬁne — go”.", 'said "fine - GO"', "said “ﬁne — go”"],
		["Wait—it works.", "wait--it works", "Wait—it works"],
		["Pass --force here.", "Pass —force", "Pass --force"],
		["İ 😀 un cafe\u0301\u00a0\n noir", "café noir", "cafe\u0301\u00a0\n noir"],
		["hy\u00adphen here", "hyphen", "hy\u00adphen"],
		["So it is safe, he said.", "“…it is safe...”", "it is safe"],
		["cost (a+b)* $5", "(a+b)* $5", "(a+b)* $5"],
		["東京は日本の首都です", "日本の首都", "日本の首都"],
		["25 ms, then 5 ms more", "5 ms", "5 ms"],
		['name === ""', "name===''", 'name === ""'],
		[LOOP, "for(let i=0;i ≤ items.length;i++){", LOOP],
		[LOOP, "for (...; i <= items.length; ...) {", LOOP],
		[BLOCK, "if (!user) { ... }", BLOCK],
		[BLOCK, "if (!user) {\n  // ...\n  return null;\n}", BLOCK],
		["call(first, ...rest);", "call(first,...rest)", "call(first, ...rest)"],
		["It ran. It is not new. It won.", "It ran. […] It won.", "It ran. It is not new. It won."],
		["// or not\nstart(now);", "start(now);", "start(now);"],
		["- a list item", "+- a list item", "- a list item"],
		["n = big ? most : least;", "n = ... : least;", "n = big ? most : least;"],
		["a\nstart(now);", "2 start(now);", "start(now);"],
	])("finds in %j the quote %j", (text, quote, own) => {
		expect(found(text, quote)).toBe(own);
	});

	const WORDS = [
		"queue",
		"Café",
		"it's",
		'"max"',
		"x_1",
		"2.5",
		"a - b",
		"f(n)",
		"<=",
		"!ok",
		"名前",
	];
	const lines = fc.array(fc.array(fc.constantFrom(...WORDS), { minLength: 2, maxLength: 6 }), {
		minLength: 1,
		maxLength: 5,
	});
	const typography = fc.subarray([
		(line) => line.replaceAll("'", "’").replaceAll(/"(\w+)"/g, "“$1”"),
		(line) => line.replaceAll('"', "'"),
		(line) => line.replaceAll(" - ", " – "),
		(line) => line.replaceAll("(", " ( "),
		(line) => line.replaceAll(/ ?<= ?(?![<!])/g, "<="),
		(line) => line.normalize("NFD"),
		(line) => line.toUpperCase(),
		(line) => line.replaceAll(" ", "\u00a0 "),
	]);
	const margin = fc.constantFrom(
		...["", "+ ", "-\t", "> ", "7: ", "7 +", "7  ", "   7\t", "7→", "L7: ", "7 | "],
		...["src/a b.js:7: ", "a.js-7- "],
	);
	const wrapping = fc.constantFrom("$&", "```js\n$&\n```", "`$&`", "“$&”", "$& …");

	it("finds any lines, however they were retyped, numbered, wrapped or cut short", async () => {
		const ellipsis = fc.option(fc.constantFrom("...", "…", "[...]", "// ...", "/* … */"));
		const ending = fc.constantFrom("\n", "\r\n");
		const parts = [lines, typography, margin, wrapping, ellipsis, ending];
		await fc.assert(
			fc.property(...parts, (rows, slips, prefix, wrap, dots, lineEnd) => {
				const own = ["first line", ...rows.map((row) => row.join(" ")), "last line"];
				const typed = own.map((line) => prefix + slips.reduce((text, slip) => slip(text), line));
				if (dots) typed.splice(1, rows.length, dots);
				const text = ["\ufeffIt is not", ...own, "not so"].join(lineEnd);
				const quote = typed.join("\n").replace(/^.*$/s, wrap);
				expect(found(text, quote), quote).toBe(own.join(lineEnd));
			}),
			RUNS,
		);
	});

	it("finds any line of any text as it is, and gives its own offsets", async () => {
		const line = fc.string({ unit: "binary", maxLength: 30 }).map((noise) => `x ${noise} y`);
		await fc.assert(
			fc.property(line, line, (before, quote) => {
				expect(found(`${before}\n${quote}\n${before}`, quote)).toBe(quote);
			}),
			RUNS,
		);
	});
});

describe("what is never forgiven", () => {
	it.each([
		["We were unable to verify it.", "able to verify"],
		["We were not able to verify it.", "able to verify"],
		["We weren’t able to verify it.", "able to verify"],
		["You can't.", "You can"],
		["It is not.", "It is"],
		["It is non-blocking I/O.", "blocking I/O"],
		["25% more", "5% more"],
		["2.5% more", "5% more"],
		["1,500 users", "500 users"],
		["10–20 users", "20 users"],
		["at -5 degrees", "5 degrees"],
		["5 degrees", "-5 degrees"],
		["up to 100", "up to 10"],
		["version 3.14", "version 3"],
		["10² m", "102 m"],
		["uses 5 mW", "uses 5 MW"],
		["8Mb a second", "8MB a second"],
		["not able", "notable"],
		["这不安全", "安全"],
		["people died", "25 people died"],
		["30 people died", "25: people died"],
		["It is not safe.", "It is ... safe."],
		["It is, as far as we know, never really safe.", "It is ... safe."],
		["It works only if you pay for support.", "It works ... for support."],
		["Ann won. Bob was arrested.", "Ann ... was arrested."],
		["Bob lost. Ann won.", "Ann won. ... Bob lost."],
		["if (!isValid(x))", "isValid(x))"],
		["if (!valid)", "if ( ... valid)"],
		["a != b", "= b"],
		["i <= n", "i <"],
		["a == b", "a === b"],
		["a - -b", "a--b"],
		["n = i - 1", "n = i-- 1"],
		['split("")', 'split(" ")'],
		["call(args)", "call(...args)"],
		["anything", "“…”"],
		["anything", "\u200b"],
	])("does not take %j to say %j", (text, quote) => {
		expect(found(text, quote)).toBeUndefined();
	});

	// No word comes twice, so a changed quote cannot be true of another place.
	const sentence = fc.shuffledSubarray(
		["able", "safe", "valid", "known", "paid", "used", "seen", "500", "25", "7"],
		{ minLength: 5 },
	);
	const retyping = fc.constantFrom("$&", "“$&”", "3: $&", "… $& …", "`$&`");

	it("refuses a quote once any word or number in it has been changed, added or moved", async () => {
		const change = fc.constantFrom(
			...["un$&", "1$&", "$&0", "$&s", "$&.5", "!$&", "non-$&", "not $&", "never $&"].map(
				(into) => (words, at) => words.with(at, words[at].replace(/.+/, into)),
			),
			(words, at) => words.toSpliced(at + 1, 0, "very"),
			(words, at) => words.with(at, words[at + 1]).with(at + 1, words[at]),
		);
		await fc.assert(
			fc.property(sentence, fc.nat(), change, retyping, (words, n, edit, wrap) => {
				const [plain, changed] = [words, edit(words, n % (words.length - 1))].map((all) =>
					all.join(" "),
				);
				expect(found(`${plain}.`, plain.replace(/.+/, wrap))).toBe(plain);
				expect(found(`${changed}.`, plain.replace(/.+/, wrap))).toBeUndefined();
				expect(found(`${plain}.`, changed.replace(/.+/, wrap))).toBeUndefined();
			}),
			RUNS,
		);
	});

	it("refuses an ellipsis that hides a negation, and allows the same one without it", async () => {
		const negation = fc.constantFrom("not", "never", "isn’t", "no longer", "unless", "nicht");
		await fc.assert(
			fc.property(sentence, fc.nat(), negation, (words, n, denial) => {
				const quote = `${words[0]} ... ${words.at(-1)}`;
				const denied = words.toSpliced(1 + (n % (words.length - 1)), 0, denial);
				expect(found(words.join(" "), quote)).toBe(words.join(" "));
				expect(found(denied.join(" "), quote)).toBeUndefined();
			}),
			RUNS,
		);
	});
});

it("prefers the cited line, and without one the exact words", () => {
	const text = new QuotableText("Stop here\nstop here\nSTOP HERE\n");
	expect(text.find("stop here")).toEqual({ matchType: "exact", startOffset: 10, endOffset: 19 });
	expect(text.find("stop here", { line: 9 })).toMatchObject({
		matchType: "normalized",
		startOffset: 20,
	});
});

it("takes a short quote only as a whole line", () => {
	expect(found("go();\nif (a) b();", "go();", { minChars: 7 })).toBe("go();");
	expect(found("go();\nif (a) b();", "b();", { minChars: 7 })).toBeUndefined();
});

it("gives the passage that is most like a misquote, and none for an invention", () => {
	const text = `let sum = 0;\n${LOOP}\nreturn sum;`;
	const nearest = (quote) => passage(text, new QuotableText(text).nearest(quote));
	expect(nearest("i < items.length; i++")).toContain("items.length; i++");
	expect(nearest("window.fetch(address)")).toBeUndefined();
});

it("ends its search in a text that repeats itself", () => {
	const text = new QuotableText("a ".repeat(50_000));
	expect(text.find(`${"a ".repeat(1500)}b`)).toBeUndefined();
	expect(text.find(`${"a ... ".repeat(500)}b`)).toBeUndefined();
});
