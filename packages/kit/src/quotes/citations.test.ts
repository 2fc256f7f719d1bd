import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@piw/testing/helper-call";
import { expect, it } from "vitest";
import { createCitationCheck } from "./citations.js";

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
	expect(await outcome(70, "const limit = 100;")).toBe("src/a b.js:6");
	for (const quote of ["const limit = 10", "limit", " ", "if (café >= limit) {"]) {
		expect(await outcome(1, quote)).toBe("the quote is not in the file");
	}
});

const LINE = 'say("It\'s 1.5 km", 500 + far);';

it.each([
	["a range in its path", { file: "src/a.js:2-3" }],
	["a link's anchor", { file: "src/a.js#L2" }],
	["a diff's path", { file: "b/src/a.js" }],
	["the path that grep prints for one file", { file: "a.js" }],
	["grep's whole row as its path", { file: "a.js:2: say(" }],
	["a row of grep's context as its path", { file: "a.js-2-" }],
	["a path in another case", { file: "SRC/A.js" }],
	["an ellipsis", { quote: "say(... + far);" }],
	["other spacing and quotation marks", { quote: "say( 'It's 1.5 km',500+far );" }],
	["backslashes", { file: "src\\a.js" }],
	["the numbered diff's margin", { quote: `2 +\t${LINE}` }],
	["a patch's margin", { quote: `+\t${LINE}` }],
	["grep's margin", { quote: `src/a.js:2: \t${LINE}` }],
	["a code fence", { quote: `\`\`\`js\n${LINE}\n\`\`\`` }],
	["curly quotes and another case", { quote: "Say(“it’s 1.5 km”" }],
])("takes a citation with %s, and gives the file's own words", async (_, slip) => {
	const check = createCitationCheck(createProject({ "src/a.js": `{\n\t${LINE}\n}\n` }));
	const citation = { file: "src/a.js", line: 2, quote: LINE };
	expect(await check({ ...citation, ...slip })).toEqual(citation);
});

it.each(["say(\"It's 1", '5 km", 500', "900 + far);", "`say`"])(
	"does not take %j for what the file says",
	async (quote) => {
		const check = createCitationCheck(createProject({ "a.js": LINE }));
		expect((await check({ file: "a.js", line: 1, quote })).problem).toMatch(/not in the file/);
	},
);

it.each(["in git", "outside git"])(
	"tells files of one name apart by the quote, %s",
	async (where) => {
		const project = createProject({
			"index.js": "start(everything);\n",
			"api/index.js": "listen(port);\nshared(code);\n",
			"web/index.js": "render(page);\nshared(code);\n",
			"web/reindex.js": "rebuild(all);\n",
		});
		if (where === "in git") project.commit();
		const check = createCitationCheck(project);
		const outcome = async (quote) => {
			const { file, problem } = await check({ file: "index.js", line: 2, quote });
			return problem ?? file;
		};
		expect(await outcome("render(page);")).toBe("web/index.js");
		expect(await outcome("shared(code);")).toMatch(/several files/);
		expect(await outcome("rebuild(all);")).toMatch(/not in the file/);
	},
);

it("shows the real lines that are nearest to a misquote, or else to the cited line", async () => {
	const check = createCitationCheck(createProject({ "a.js": SOURCE.replaceAll("\n", "\r\n") }));
	const nearest = async (quote) => (await check({ file: "a.js", line: 9, quote })).nearest;
	expect(await nearest("if (café >= limit) {")).toBe("2: \n3: if (café > limit) {\n4: \treturn;");
	expect(await nearest("invented.altogether")).toBe("5: }\n6: const limit = 100;");
});

it("knows the sample project only in a dry run", async () => {
	const { cwd } = createProject();
	const citation = { file: "sample/cart.js", line: 3, quote: "if (!coupon) return sum;" };
	expect(await createCitationCheck({ cwd, dryRun: true })(citation)).toEqual(citation);
	expect((await createCitationCheck({ cwd })(citation)).problem).toMatch(/no such/);
});

it("reads only files of the project, and not what agents wrote in a run", async () => {
	const answer = ".pi/workflows/workflow_a_1/tasks/task-1/raw.md";
	const project = createProject({
		"app/src/a.js": SOURCE,
		"outside.js": SOURCE,
		[`app/${answer}`]: SOURCE,
	});
	symlinkSync("../outside.js", join(project.cwd, "app/link.js"));
	const check = createCitationCheck({ cwd: join(project.cwd, "app") });
	for (const file of [
		"../outside.js",
		join(project.cwd, "outside.js"),
		"link.js",
		answer,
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
	const side = async (quote, removed) => {
		const checked = await check({ file: "a.js", line: 1, quote, removed });
		return checked.problem ? "neither" : checked.removed ? "base" : "head";
	};
	for (const removed of [false, true]) {
		expect(await side("goAhead();", removed)).toBe("head");
		expect(await side("checkAccess();", removed)).toBe("base");
		expect(await side("uncommitted();", removed)).toBe("neither");
	}
});

it("shows no line of an ignored file in place of a wrong quote", async () => {
	const project = createProject({ ".gitignore": ".env", ".env": "TOKEN=hunter2\n" });
	project.git("init", "-q");
	const checked = await createCitationCheck(project)({
		file: ".env",
		line: 1,
		quote: "TOKEN=changeme",
	});
	expect([checked.problem, checked.nearest]).toEqual(["the quote is not in the file", undefined]);
});
