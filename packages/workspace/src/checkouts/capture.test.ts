import * as fs from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { applyToWorkingTree, netDiff } from "../internal.ts";
import { commitAll, createProject, git, read, shell, write } from "../project.fixture.ts";

it("takes a rename that changes only letter case", async () => {
	const { root, task } = createProject({ "Button.js": "1" });
	git(root, "config", "core.ignoreCase", "true");
	await applyToWorkingTree(root, [await task("t", { "Button.js": null, "button.js": "2" })]);
	expect(read(root)).toEqual({ "button.js": "2" });
});

it("judges a submodule's files by its own ignore rules, and keeps its stash", async () => {
	const library = createProject({ "lib/old": "1", ".gitignore": "*.log" });
	const { root, run, task, filesOf } = createProject({ ".gitignore": "lib/" });
	git(root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "sub");
	commitAll(root);
	const branch = await task("t", { "sub/lib/new": "2", "sub/lib/a.log": "2", "lib/own": "2" });
	expect(await filesOf({ branch })).toEqual(["sub/lib/new"]);

	const worktree = await run.open("stashing");
	write(worktree.path, { "sub/lib/old": "2" });
	git(join(worktree.path, "sub"), "stash");
	expect((await worktree.close()).keptAt).toBeDefined();
});

it("leaves a set-up's ignored files out, whatever the task does to .gitignore", async () => {
	const { task, filesOf } = createProject({ ".gitignore": ".env\nbuild/" });
	const setup = shell("mkdir conf build; echo key | tee .env conf/.env > build/old");
	const work = { ".gitignore": "", "conf/app": "1", "build/new": "1" };
	expect(await filesOf({ branch: await task("t", work, { setup }) })).toEqual([
		".gitignore",
		"build/new",
		"conf/app",
	]);
});

it("keeps each file's line ends where git would give them all CRLF", async () => {
	const { root, task } = createProject({ "run.sh": "a\nb\n", "notes.txt": "a\nb\n" });
	git(root, "config", "core.autocrlf", "true");
	write(root, { "notes.txt": "a\r\nb\r\n" });
	const edits = { "run.sh": "a\nc\n", "notes.txt": "a\r\nc\r\n" };
	const first = await task("t", (path) => {
		expect(read(path)).toEqual(read(root));
		write(path, edits);
	});
	await task("later", (path) => expect(read(path)["run.sh"]).toBe("a\nc\n"), { from: [first] });
	await applyToWorkingTree(root, [first]);
	expect(read(root)).toEqual(edits);
});

it("shows an encrypted file's changes in plain text", async () => {
	const { root, task } = createProject({ ".gitattributes": "*.key filter=crypt diff=crypt" });
	for (const way of ["clean", "smudge"])
		git(root, "config", `filter.crypt.${way}`, "tr a-z n-za-m");
	git(root, "config", "diff.crypt.textconv", "cat");
	git(root, "config", "diff.crypt.binary", "true");
	const { readable } = await netDiff(root, [await task("t", { "a.key": "secret\n" })]);
	expect(Buffer.from(readable).toString()).toContain("+secret");
});

it("runs the user's copy of a filter's script, and never the task's", async () => {
	const { root, home, task } = createProject({
		".gitattributes": "*.txt filter=up",
		"up.sh": "tr a-z A-Z",
	});
	git(root, "config", "filter.up.clean", "sh up.sh");
	const branch = await task("t", { "up.sh": `touch '${home}/ran'; cat`, "a.txt": "new" });
	expect([git(root, "show", `${branch}:a.txt`), fs.existsSync(join(home, "ran"))]).toEqual([
		"NEW",
		false,
	]);
});

it("leads search paths and editable Python packages into the checkout", async () => {
	const files = { ".gitignore": ".venv", "src/one/a.py": "", "flat/two/b.py": "", "bin/tool": "" };
	const { root, run } = createProject(files);
	const site = ".venv/lib/python3.12/site-packages";
	write(root, {
		[`${site}/_one.pth`]: `import os\n${root}/src\n/elsewhere\n`,
		[`${site}/__editable___two_finder.py`]: `MAPPING: dict[str, str] = {'two': '${root}/flat/two'}\n`,
	});
	fs.mkdirSync(join(root, ".venv/bin"));
	const system = process.env.PATH;
	vi.stubEnv("PYTHONPATH", undefined);
	vi.stubEnv("PATH", `${root}/bin:${root}/.venv/bin:${system}`);
	const { path, env } = await run.open("t");
	expect(env.PYTHONPATH.split(":").sort()).toEqual([`${path}/flat`, `${path}/src`]);
	expect(env.PATH).toBe(`${path}/bin:${path}/.venv/bin:${root}/.venv/bin:${system}`);
});
