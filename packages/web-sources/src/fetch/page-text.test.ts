import { describe, expect, it } from "vitest";
import { textReaderFor } from "./page-text.ts";

async function read(body, type = "text/html") {
	try {
		return await textReaderFor(type)(Buffer.from(body), new AbortController().signal);
	} catch (error) {
		return error.failure ?? Promise.reject(error);
	}
}

const PDF = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R
/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
4 0 obj <</Length 69>> stream
BT /F1 12 Tf 20 100 Td (Tides follow) Tj 0 -14 Td (the moon.) Tj ET  
endstream endobj
5 0 obj <</Title(On tides)>> endobj
trailer <</Root 1 0 R/Info 5 0 R>>
%%EOF`;

describe("a page's text", () => {
	it("is what a reader sees, without scripts, navigation or markup", async () => {
		const page = await read(`<!doctype html><html><head><meta name=a content=b>
			<title>Tides &amp;\n moons</title><style>p { color: red }</style>
			<script>document.write("<p>no")</script></head>
			<body><nav><a href="/">Home</a></nav><svg><title>Logo</title></svg>
			<h1>Spring tides</h1><p>The <a href="/m">Moon</a>&rsquo;s pull is <b>2.2</b>
			times the Sun's.<img alt="chart" src="c.png"><ul><li>One<li>Two</ul>
			<table><tr><th>Port<th>Range<tr><td>1<td>5</table>
			<blockquote>Time and<br>tide</blockquote><pre>if (a &lt; b)\n  go();</pre>`);
		expect(page).toEqual({
			title: "Tides & moons",
			text: "Spring tides\n\nThe Moon’s pull is 2.2 times the Sun's.\n\nOne\nTwo\nPort Range\n1 5\n\nTime and\ntide\n\nif (a < b)\n  go();",
			truncated: false,
		});
	});

	it.each([
		["text/html; charset=windows-1252", Buffer.from("\x93caf\xe9\x94", "latin1"), "“café”"],
		["text/html", Buffer.from("<meta charset=shift_jis>\x93\xfa\x96\x7b", "latin1"), "日本"],
		["text/html; charset=utf-8", "<meta charset=latin1>café", "café"],
		['text/html; Charset="ISO-8859-2"', Buffer.from("\xa3\xf3d\xbc", "latin1"), "Łódź"],
		[
			"text/xml",
			Buffer.from('<?xml version="1.0" encoding="koi8-r"?>\xc4\xc1', "latin1"),
			'<?xml version="1.0" encoding="koi8-r"?>да',
		],
		["text/html; charset=nonsense", "café", "café"],
		["text/html, text/html", "<p>café", "café"],
		[null, "<p>café", "café"],
		["text/plain", Buffer.from("\ufeffcafé\r\nau lait", "utf16le"), "café\nau lait"],
		["text/plain", "\ufeffcafé", "café"],
		["text/markdown", "<meta charset=latin1> café", "<meta charset=latin1> café"],
		["application/ld+json", '{"a":"é"}', '{"a":"é"}'],
		["text/plain", "a\x1b[2Jb", "a [2Jb"],
	])("is decoded as %s declares", async (type, body, text) => {
		expect((await read(body, type)).text).toBe(text);
	});

	it("comes out of a PDF", async () => {
		const page = await read(PDF, "application/pdf");
		expect(page).toMatchObject({ title: "On tides", text: "Tides follow\nthe moon." });
	});

	it("stops at a million characters, and says so", async () => {
		const page = await read("a".repeat(1_000_001), "text/plain");
		expect([page.text.length, page.truncated]).toEqual([1_000_000, true]);
	});

	it("survives nesting up to the limit, and refuses it beyond", async () => {
		expect((await read(`${"<div>".repeat(1_000)}deep`)).text).toBe("deep");
		expect((await read("<div>".repeat(900_000))).code).toBe("too_large");
	});

	it.each([
		["image/png", "png", "unsupported_content"],
		["application/pdf", "not a PDF", "unsupported_content"],
		["text/html", "<div id=app></div><script>render()</script>", "empty_source"],
	])("is reported as absent from %s", async (type, body, code) => {
		expect(await read(body, type)).toMatchObject({ status: "unreadable", code });
	});
});
