import * as fc from "fast-check";
import { marked } from "marked";
import { expect, it } from "vitest";
import { code, codeBlock, link, prose, text } from "./markdown.js";

const PIECES = [
	..."`*_~[]()<>!#|\\&:@-+=.$ \n\r\t1aé\u001b\u202e",
	...[
		"```",
		"    ",
		"\n\n",
		"https://a.example/x",
		"www.a.example",
		"a@b.example",
		"mailto:",
		"<img src=x>",
	],
	...["![a](b)", "[a]: b", "---", "1. ", "&lt;", "<!--", "[ ] "],
];
const hostile = fc
	.array(fc.constantFrom(...PIECES), { maxLength: 12 })
	.map((parts) => parts.join(""));
const tagsOf = (markdown) => marked.parse(markdown).match(/(?<=<)[\w!]+/g) ?? [];
const check = (property) => fc.assert(fc.property(hostile, property), { seed: 5, numRuns: 2000 });

it("lets no text make anything but paragraphs and code spans", () => {
	check((value) => {
		expect(tagsOf(prose(value)).filter((tag) => tag !== "p" && tag !== "code")).toEqual([]);
		expect(tagsOf(`- ${text(value)} (x)`).filter((tag) => tag !== "code")).toEqual(["ul", "li"]);
	});
});

it("lets no text out of a code span or a code block", () => {
	check((value) => {
		expect(tagsOf(`a ${code(value)} *b*`)).toEqual(["p", "code", "em"]);
		expect(tagsOf(`${codeBlock(value)}\n\n*b*`)).toEqual(["pre", "code", "p", "em"]);
	});
});

it("leaves ordinary prose as it reads", () => {
	const sentence = "When `items` is empty, max_size (5 > 3) isn't used: it's 0.5% & more.";
	expect(text(sentence)).toBe(sentence);
});

it("disarms mentions, issue numbers, addresses and terminal codes", () => {
	expect(text("Ask @team about #12 at https://a.example/x. \u001b[2J")).toBe(
		"Ask `@team` about `#12` at `https://a.example/x`. \ufffd\\[2J",
	);
});

it("links only to web pages", () => {
	expect(link("https://a.example/a b>")).toBe("<https://a.example/a%20b%3E>");
	expect(link("javascript:alert(1)")).toBe("`javascript:alert(1)`");
});
