import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { commitAll, createProject, git, scratch, write } from "../project.fixture.ts";
import { TreeWatch } from "./tree-state.ts";

it("names each file that differs from HEAD, in submodules too, from the project's folder", async () => {
	const library = createProject({ code: "1" });
	const { root } = createProject({ "app/a b.txt": "1", gone: "1", ".gitignore": "*.log" });
	git(root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "app/lib");
	const head = commitAll(root);
	const watch = new TreeWatch(join(root, "app"));
	expect(await watch.look()).toEqual({ head, files: {} });

	write(root, { "app/a b.txt": "2", gone: null, "app/lib/code": "2", "app/né": "", "x.log": "" });
	const { files } = await watch.look();
	expect(Object.keys(files).sort()).toEqual(["../gone", "a b.txt", "lib", "lib/code", "né"]);
	write(root, { "app/lib/code": "3" });
	git(root, "add", "-A");
	expect((await watch.look()).files).toEqual({
		...files,
		"lib/code": expect.not.stringMatching(files["lib/code"]),
	});
});

it("runs no filter that a nested repository's settings name", async () => {
	const library = createProject({ code: "1" });
	const { root, home } = createProject({ a: "1" });
	git(root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "module");
	commitAll(root);
	git(root, "clone", "-q", library.root, "clone");
	for (const nested of [join(root, "module"), join(root, "clone")]) {
		git(nested, "config", "filter.x.clean", `touch '${home}/ran'; cat`);
		write(nested, { ".gitattributes": "* filter=x" });
		utimesSync(join(nested, "code"), 1, 1);
	}
	const { files } = await new TreeWatch(root).look();
	expect(Object.keys(files).sort().join(" ")).toBe(
		"clone clone/.gitattributes module module/.gitattributes",
	);
	expect(existsSync(join(home, "ran"))).toBe(false);
});

it("compares a submodule's files as it does itself, and tells when it is not checked out", async () => {
	const library = createProject({ code: "1\n" });
	const { root } = createProject({ a: "1" });
	git(root, "-c", "protocol.file.allow=always", "submodule", "add", library.root, "lib");
	commitAll(root);
	git(join(root, "lib"), "config", "core.autocrlf", "true");
	git(join(root, "lib"), "config", "core.fileMode", "false");
	rmSync(join(root, "lib/code"));
	git(join(root, "lib"), "checkout", "code");
	chmodSync(join(root, "lib/code"), 0o755);
	const watch = new TreeWatch(root);
	expect((await watch.look()).files).toEqual({});
	git(root, "submodule", "deinit", "-f", "lib");
	expect(Object.keys((await watch.look()).files)).toEqual(["lib"]);
	mkdirSync(join(root, "lib/.git"));
	expect(Object.keys((await watch.look()).files)).toEqual(["lib"]);
	write(root, { "lib/src/copied": "1" });
	expect(Object.keys((await watch.look()).files)).toEqual(["lib", "lib/src/copied"]);
});

it("copes with links that go in a circle, and with a repository that has no commit", async () => {
	const { root } = createProject({ a: "1" });
	git(root, "init", "-q", "--object-format=sha256", "new");
	write(root, { "new/b": "1" });
	git(join(root, "new"), "add", "b");
	symlinkSync(".", join(root, "self"));
	symlinkSync("loop", join(root, "loop"));
	const { files } = await new TreeWatch(root).look();
	expect(Object.keys(files).sort()).toEqual(["loop", "new", "new/b", "self"]);
});

it("sees edits that git status does not list", async () => {
	const { root } = createProject({ assumed: "1", skipped: "1", ".gitignore": "scratch\n" });
	const watch = new TreeWatch(root);
	await watch.look();
	git(root, "update-index", "--assume-unchanged", "assumed");
	git(root, "update-index", "--skip-worktree", "skipped");
	write(root, { "scratch/.gitignore": "*", "scratch/a": "1" });
	const ignored = new TreeWatch(join(root, "scratch"));
	for (const [name, one] of Object.entries({
		assumed: watch,
		skipped: watch,
		"scratch/a": ignored,
	})) {
		const before = await one.look();
		write(root, { [name]: "2" });
		expect.soft(await one.look(), name).not.toEqual(before);
	}
});

it("looks through a folder outside git, and opens no database that is in use", async () => {
	const folder = scratch();
	write(folder, {
		"a/b": "1",
		"node_modules/c": "",
		"runs.db": "",
		"runs.db-wal": "",
		"runs.db-shm": "",
	});
	expect(Object.keys((await new TreeWatch(folder).look()).files)).toEqual(["a/b"]);
});
