import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { createProject } from "@piw/testing/helper-call";
import { expect, it } from "vitest";
import { collectDiff } from "./collect-diff.js";

const collect = (project, context) => collectDiff(project.call({}, context));
const filesIn = ({ analysis }) => analysis.match(/(?<=^diff --git .* b\/).*/gm) ?? [];

function diverged() {
	const project = createProject().commit({ "a.js": "one\n" });
	project.git("checkout", "-qb", "feature");
	project.commit({ "a.js": "one\ntwo\n" });
	project.git("checkout", "-q", "main");
	return project.commit({ "later.js": "on main\n" });
}

it("collects staged, unstaged, deleted and untracked files, and leaves the index alone", async () => {
	const project = createProject().commit({
		"a.js": "1\r\n2\r\n3\r\n",
		"gone.js": "old\n",
		".gitignore": ".env\n",
	});
	project.write({ "staged.js": "staged\n" });
	project.git("add", "staged.js");
	project.write({
		"a.js": "1\r\n-- x\r\n3\r\n",
		"née file.js": "new\n",
		".env": "secret",
		".pi/workflows/x.json": "{}",
	});
	rmSync(join(project.cwd, "gone.js"));
	project.git("config", "diff.external", "false");
	project.git("config", "color.ui", "always");
	const index = readFileSync(join(project.cwd, ".git/index"));

	const collected = await collect(project);
	expect(filesIn(collected)).toEqual(["a.js", "gone.js", "née file.js", "staged.js"]);
	expect(collected.diff).toContain("1  1\n2 -2\n2 +-- x\n3  3\n");
	expect(readFileSync(join(project.cwd, ".git/index"))).toEqual(index);
});

it("works before the first commit, and in a folder of a repository", async () => {
	const project = createProject({ "app/a.js": "a\n", "other.js": "b\n" });
	project.git("init", "-q");
	expect(filesIn(await collect(project, { cwd: join(project.cwd, "app") }))).toEqual(["a.js"]);
});

it("compares head with the merge base, whatever is checked out", async () => {
	const collected = await collect(diverged(), { input: { base: "main", head: "feature" } });
	expect(filesIn(collected)).toEqual(["a.js"]);
});

it("takes what is uncommitted, or else the branch since it left its nearest base", async () => {
	const origin = diverged();
	const project = createProject();
	project.git("clone", "-q", origin.cwd, ".");
	const scope = async (context) => (await collect(project, context)).change.scope;
	expect(await collect(project)).toMatchObject({ isEmpty: true, diff: "" });

	project.commit({ "unpushed.js": "1\n" });
	expect(await scope()).toBe("changes on main since origin/main, in 1 file");
	project.git("switch", "-qc", "topic");
	project.commit({ "b.js": "1\n", "c.js": "1\n" });
	expect(await scope()).toBe("changes on topic since main, in 2 files");
	expect(await scope({ options: { optional: true } })).toBe("no uncommitted changes");
	project.git("switch", "-q", "--detach");
	expect(await scope()).toBe("changes on HEAD since main, in 2 files");
	project.write({ "b.js": "2\n" });
	expect(await scope()).toBe("uncommitted changes, in 1 file");
	expect(await scope({ input: { paths: ["c.js"] } })).toContain("since main, in 1 file");
});

it("calls a change empty only when it knows what to compare it with", async () => {
	const project = createProject().commit({ "a.js": "one\n" });
	expect((await collect(project)).isEmpty).toBe(true);
	expect((await collect(project, { input: { base: "main" } })).isEmpty).toBe(true);
	project.git("branch", "-m", "release");
	expect((await collect(project)).isEmpty).toBe(true);
	project.git("switch", "-qc", "topic");
	await expect(collect(project)).rejects.toThrow(/base was not found. Name it/);

	const clone = createProject();
	clone.git(
		"clone",
		"-q",
		"--depth=1",
		"--branch=feature",
		pathToFileURL(diverged().cwd).href,
		".",
	);
	await expect(collect(clone)).rejects.toThrow(/base was not found.*shallow/);
});

it("names a shallow clone as the cause", async () => {
	const origin = pathToFileURL(diverged().cwd).href;
	const clone = createProject();
	clone.git("clone", "-q", "--depth=1", "--no-single-branch", origin, ".");
	for (const base of ["origin/feature", "HEAD~1"]) {
		await expect(collect(clone, { input: { base } })).rejects.toThrow(/shallow.*fetch-depth: 0/);
	}
});

it("refuses bad input, and names the cause", async () => {
	const project = createProject().commit({ "a.js": "one\n" });
	for (const [input, message] of [
		[{ paths: ["a.js", "scr"] }, 'no file matches "scr"'],
		[{ base: "mian" }, 'no commit "mian"'],
		[{ base: "--output=x" }, "no commit"],
		[{ head: "main" }, 'needs a "base"'],
		[{ bsae: "main" }, 'no key "bsae"'],
		[{ paths: [1] }, "list of paths"],
		["main", "must be a JSON object"],
	]) {
		await expect(collect(project, { input })).rejects.toThrow(message);
	}
});

it("needs a repository, unless the diff is optional or the run is dry", async () => {
	const project = createProject();
	await expect(collect(project)).rejects.toThrow("not a git repository");
	expect((await collect(project, { options: { optional: true } })).change.notes).toEqual([]);
	expect((await collect(project, { dryRun: true })).change.notes[0]).toContain(
		"A real run would stop",
	);
});

it("pages a long diff at a line, and notices changes in what it does not show", async () => {
	const project = createProject().commit({ "a.js": "" });
	project.write({ "a.js": "é line\n".repeat(9000), "yarn.lock": "v1\n", "b.png": "\0a" });
	const first = await collect(project);
	expect(first.analysis.slice(Number(/continuesAt: (\d+)$/.exec(first.diff)[1]))).toMatch(
		/^\d+ \+é line\n/,
	);
	expect(first.diff).toContain("Files:\nM\ta.js\nA\tb.png\nA\tyarn.lock\n");
	expect(first.analysis).not.toContain("v1");
	expect(first.change.notes).toEqual([
		expect.stringContaining("2 binary or lock files: b.png, yarn.lock."),
	]);
	expect(await collect(project)).toEqual(first);
	project.write({ "b.png": "\0b" });
	expect((await collect(project)).coverage.key).not.toBe(first.coverage.key);
	expect(filesIn(await collect(project, { input: { paths: ["yarn.lock"] } }))).toEqual([
		"yarn.lock",
	]);
});

it("shows code that the change itself marks as binary", async () => {
	const project = createProject().commit({ "a*.js": "safe();\n" });
	project.write({ "a*.js": "unsafe();\n", "b.png": "\0a", ".gitattributes": "* -diff\n" });
	const { change, diff } = await collect(project);
	expect(diff).toContain("1 -safe();\n1 +unsafe();");
	expect(change.notes).toEqual([expect.stringContaining("1 binary or lock file: b.png.")]);
});

it("copes with an ignored .pi, a nested repository and an unfinished merge", async () => {
	const project = diverged().commit({ "a.js": "uno\n", ".gitignore": ".pi\n" });
	expect(() => project.git("merge", "feature")).toThrow();
	project.git("init", "-q", "nested");
	project.write({ ".pi/workflows/x.json": "{}", "z.js": "new\n" });
	expect(filesIn(await collect(project))).toEqual(["a.js", "z.js"]);
});
