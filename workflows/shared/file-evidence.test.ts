import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { createCitationCheck } from "./file-evidence.mjs";
import { createProject } from "./helper-call.fixture.ts";

const SOURCE = "const limit = 100;\n\nif (café > limit) {\n\treturn;\n}\nconst limit = 100;\n";

it.each([
	["as it is", SOURCE],
	["with a BOM and CRLF", `\ufeff${SOURCE.replaceAll("\n", "\r\n")}`],
	["with decomposed accents", SOURCE.normalize("NFD")],
])("checks citations in a file saved %s", async (_, content) => {
	const project = createProject({ "src/a b.js": content });
	const check = createCitationCheck(project);
	const outcome = async (line, quote, file = "./src/a b.js") => {
		const checked = await check({ file, line, quote });
		return checked.problem ?? `${checked.file}:${checked.line}`;
	};
	expect(await outcome(1, "const limit = 100;", join(project.cwd, "src/a b.js"))).toBe(
		"src/a b.js:1",
	);
	expect(await outcome(4, "if (café > limit) {\n  return;")).toBe("src/a b.js:4");
	expect(await outcome(5, "const limit = 100;")).toBe("src/a b.js:6");
	expect(await outcome(4, "return;")).toBe("src/a b.js:4");
	expect(await outcome(7, "const limit = 100;")).toBe("the file ends at line 6");
	for (const quote of ["const limit = 10", "limit", " ", "if (café >= limit) {"]) {
		expect(await outcome(1, quote)).toBe("the quote is not in the file");
	}
});

it("reads only files of the project", async () => {
	const project = createProject({ "app/src/a.js": SOURCE, "outside.js": SOURCE });
	symlinkSync("../outside.js", join(project.cwd, "app/link.js"));
	const check = createCitationCheck({ cwd: join(project.cwd, "app") });
	for (const file of [
		"../outside.js",
		join(project.cwd, "outside.js"),
		"link.js",
		"src",
		"no.js",
		"a\0",
	]) {
		expect((await check({ file, line: 1, quote: "const limit = 100;" })).problem).toMatch(
			/outside|no such/,
		);
	}
});

it("reads the commit under review, and its base for removed code", async () => {
	const project = createProject()
		.commit({ "a.js": "checkAccess();\n" })
		.commit({ "a.js": "goAhead();\n" });
	project.write({ "a.js": "uncommitted();\n" });
	const check = createCitationCheck(project, { base: "HEAD~1", head: "HEAD" });
	const holds = async (quote, removed) =>
		!(await check({ file: "a.js", line: 1, quote, removed })).problem;
	expect([await holds("goAhead();"), await holds("checkAccess();", true)]).toEqual([true, true]);
	expect([await holds("uncommitted();"), await holds("checkAccess();")]).toEqual([false, false]);
});
