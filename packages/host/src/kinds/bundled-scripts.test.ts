import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createScriptedWorker } from "@piw/engine";
import { expect, it } from "vitest";
import { useRepository } from "../operations/repository.fixture.ts";

/** A test for each file of src, which fails if the file says "bad". With TRACE, it names the file. */
const SUITE = `passed=0
for file in src/*; do
	if grep -q bad "$file"; then echo "not ok - $(basename "$file" .txt) is good"; echo "  at \${TRACE:+$PWD/$file}:1"; failed=1
	elif grep -q . "$file"; then passed=$((passed + 1)); fi
done
echo "# pass $passed"; exit \${failed:-0}`;

const FILES = {
	"src/a.txt": "old\n",
	"src/é b.txt": "old\n",
	"src/c.txt": "old\n",
	"suite.sh": SUITE,
};

/** `reply` gets a request, with `write(path, text)` for its worktree. */
async function useProject(files, reply) {
	const box = await useRepository([], { ...FILES, ...files });
	const worker = createScriptedWorker((request) => {
		const write = (path, text) => writeFileSync(join(request.settings.cwd, path), text);
		return JSON.stringify(reply({ ...request, write }));
	});
	return { ...box, ...box.open(box.project, box.agentDir, { worker }), requests: worker.requests };
}

const fileOf = (text) => /Your file: (.*)/.exec(text)?.[1];
const CHANGED = { outcome: "changed", summary: "Done." };
const migrate = (input) =>
	`run migrate Renew. --input-json '${JSON.stringify({ containing: "old", paths: ["src"], ...input })}'`;

it("sends a migration's new failure to its author alone, and pays nothing for another test command", async () => {
	const files = { "src/z.txt": "bad\n", Makefile: "test:\n\t@TRACE=1 sh suite.sh\n" };
	const box = await useProject(files, ({ text, write }) => {
		const file = fileOf(text);
		if (file !== "src/é b.txt")
			write(file ?? "src/c.txt", file === "src/c.txt" ? "bad\n" : "new\n");
		return CHANGED;
	});
	expect((await box.piw(migrate())).data.finalOutput).toMatchObject({
		fixed: ["src/c.txt"],
		stillFailing: ["z is good"],
		left: [{ file: "src/é b.txt" }],
	});
	const [fix, ...more] = box.requests.slice(3);
	expect([fix.turn, more]).toEqual([2, []]);
	expect(fix.text).toContain("c is good");
	expect(fix.text).not.toContain("z is good");

	const again = await box.piw(`rerun last --input-json '{"testCommand": "TRACE=yes sh suite.sh"}'`);
	expect([again.data.status, box.requests.length]).toEqual(["completed", 4]);
	await box.piw("apply last");
	expect([box.read("src/a.txt"), box.read("src/c.txt")]).toEqual(["new\n", "new\n"]);
});

it.each([
	["a failure that stays", "sh suite.sh", "bad\n", "1 new failure: a is good"],
	["a test that no longer runs", "sh suite.sh", "", "2 tests pass, where 3 did before"],
	["a command that always fails", "exit 1", "new\n", "proves nothing"],
	[
		"an old failure that a crash hides",
		"! grep -q new src/a.txt && echo not ok - old && false",
		"new\n",
		"exited with 1",
	],
	["a missing command", "no-such-runner", undefined, "cannot run the tests"],
	["a broken package.json", undefined, undefined, "package.json cannot be read"],
])("does not call %s a success", async (_, testCommand, content, message) => {
	const box = await useProject({ "package.json": "{,}" }, ({ write }) => {
		write("src/a.txt", content);
		return CHANGED;
	});
	const { data } = await box.piw(migrate({ paths: ["src/a.txt"], testCommand, maxRounds: 0 }));
	expect([data.status, data.reason.message]).toEqual(["failed", expect.stringContaining(message)]);
	expect(box.requests).toHaveLength(content === undefined ? 0 : 1);
});

it("migrates a path inside a submodule, and names one that matches nothing", async () => {
	const box = await useProject({}, ({ text, write }) => {
		write(fileOf(text), "new\n");
		return CHANGED;
	});
	box.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", box.project, "lib");
	const run = async (...paths) => (await box.piw(migrate({ paths, testCommand: "true" }))).data;
	expect((await run("lib/src", "typo")).reason.message).toContain("'typo' did not match");
	expect((await run("lib/src/a.txt")).finalOutput.summary).toContain("Changed 1 of 1 files.");
});

it("builds an amended plan, past a failing test and a review's objection", async () => {
	const part = (name, needs = []) => ({
		name,
		work: `Do ${name}.`,
		files: [`src/${name}.txt`],
		needs,
	});
	const box = await useProject({}, ({ text, write }) => {
		if (text.startsWith("Plan this")) return { summary: "Only a.", parts: [part("a")] };
		if (text.includes("And c")) {
			if (text.startsWith("The person"))
				return { summary: "Both.", parts: [part("c", ["a"]), part("a")] };
			if (text.includes("Review their diff")) {
				const finding = { part: "2-c", problem: "It is rough.", blocking: true };
				return { findings: text.includes("+polished") ? [] : [finding] };
			}
		}
		if (text.startsWith("Several agents"))
			return { causes: [{ part: "1-a", why: "It says bad." }] };
		if (text.includes("Build part 1-a")) write("src/a.txt", "bad\n");
		else if (text.includes("Build part 2-c")) write("src/c.txt", "rough\n");
		else if (text.includes("It says bad.")) write("src/a.txt", "good\n");
		else if (text.includes("It is rough.")) write("src/c.txt", "polished\n");
		return { summary: "Done.", finished: true };
	});
	const asked = await box.piw(
		`run implement Improve. --questions --input-json '{"testCommand": "sh suite.sh"}'`,
	);
	expect(asked.data.questions[0].text).toContain("Only a.");
	const amended = await box.piw("answer last And c");
	expect(amended.data.questions[0].text).toContain("2-c (src/c.txt), after 1-a");
	expect((await box.piw("answer last no")).data.reason.message).toContain("--from approve");
	const again = await box.piw("rerun last --from approve --questions");
	expect(again.data.questions[0].text).toBe(amended.data.questions[0].text);
	expect((await box.piw("answer last Yes, go ahead.")).data.status).toBe("completed");
	// Two plans, two parts, the search for the cause, its fix, a review, its fix and a fresh review.
	expect(box.requests.map(({ turn }) => turn)).toEqual([1, 2, 1, 1, 1, 2, 1, 2, 1]);
	expect(box.git("status", "--porcelain")).toBe("");
	expect((await box.piw("apply last")).exitCode).toBe(0);
	expect([box.read("src/a.txt"), box.read("src/c.txt")]).toEqual(["good\n", "polished\n"]);
});
