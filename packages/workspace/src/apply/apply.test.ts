import * as fs from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import {
	applyToBranch,
	applyToWorkingTree,
	diffBranches,
	inspectRunBranches,
	undoApply,
} from "../index.ts";
import { commitAll, createProject, git, lines, read, statuses, write } from "../project.fixture.ts";

describe("in the working tree", () => {
	it("merges around dirty files, leaves out a conflicting task whole, and can be repeated", async () => {
		const { root, task, index } = createProject({ shared: lines(), dirty: lines(), staged: "1" });
		write(root, { dirty: lines({ 0: "user" }), staged: "2", untracked: "1" });
		git(root, "add", "staged");
		const branches = await Promise.all([
			task("a", { shared: lines({ 1: "a" }), dirty: lines({ 0: "user", 5: "a" }) }),
			task("b", { shared: lines({ 1: "b" }), "only-b": "1" }),
			task("c", { shared: lines({ 9: "c" }) }),
		]);
		write(root, { dirty: lines({ 0: "user", 11: "later" }) });
		const before = index();
		const expected = {
			shared: lines({ 1: "a", 9: "c" }),
			dirty: lines({ 0: "user", 5: "a", 11: "later" }),
			staged: "2",
			untracked: "1",
		};

		expect(await applyToWorkingTree(root, [...branches, "--all"])).toMatchObject([
			{ status: "applied", files: ["dirty", "shared"], conflicts: [] },
			{ status: "conflict", branch: "refs/piw/run/task/b", conflicts: ["shared"] },
			{ status: "applied" },
			{ status: "missing" },
		]);
		expect(read(root)).toEqual(expected);
		const again = await applyToWorkingTree(root, branches);
		expect(statuses(again)).toEqual(["already_applied", "conflict", "already_applied"]);
		expect(read(root)).toEqual(expected);
		expect(index()).toBe(before);
	});

	it.each(["sha1", "sha256"])(
		"carries every kind of change, as does the diff (%s)",
		async (hash) => {
			const start = {
				old: lines(),
				gone: "1",
				tool: "1",
				file: "1",
				"folder/a": "1",
				bin: "\0\x01",
			};
			const { root, home, task } = createProject(start, `--object-format=${hash}`);
			let expected = {};
			const branch = await task("t", (path) => {
				write(path, { old: null, gone: null, file: null, folder: null });
				write(path, { renamed: lines(), "file/a": "2", folder: "2", bin: Buffer.from([0, 255]) });
				for (const name of ["-rf", ":(top)*", 'a "b"\n\tc', "café ☕", "$(x)"])
					write(path, { [name]: name });
				fs.writeFileSync(
					Buffer.concat([Buffer.from(`${path}/`), Buffer.from([0xe9])]),
					"\xe9",
					"latin1",
				);
				fs.chmodSync(join(path, "tool"), 0o755);
				fs.symlinkSync("tool", join(path, "link"));
				expected = read(path);
			});
			const [diff] = await diffBranches(root, [branch]);
			expect(diff.files).toContain("café ☕");
			git(home, "clone", "-q", root, "clone");
			write(home, { patch: Buffer.from(diff.patch) });
			git(join(home, "clone"), "apply", "../patch");
			expect(read(join(home, "clone"))).toEqual(expected);

			expect(statuses(await applyToWorkingTree(root, [branch]))).toEqual(["applied"]);
			expect(read(root)).toEqual(expected);
			expect(statuses(await applyToWorkingTree(root, [branch]))).toEqual(["already_applied"]);
			await undoApply(root);
			expect([read(root), git(root, "status", "-s")]).toEqual([start, ""]);
		},
	);

	it("follows a rename, and reports a file and a folder of one name", async () => {
		const { root, task } = createProject({ old: lines() });
		const branches = await Promise.all([
			task("a", { old: null, new: lines(), "x/y": "1" }),
			task("b", { old: lines({ 3: "b" }) }),
			task("c", { x: "2" }),
		]);
		const outcomes = await applyToWorkingTree(root, branches);
		expect(outcomes.map(({ conflicts }) => conflicts)).toEqual([[], [], ["x"]]);
		expect(read(root)).toEqual({ new: lines({ 3: "b" }), "x/y": "1" });
	});

	it("never overwrites what git does not look at", async () => {
		const { root, task } = createProject({ ".gitignore": "ignored*", assumed: "1" });
		const paths = ["ignored", "ignored-folder", "ignored-file/a", "assumed", "nested/a"];
		const branches = await Promise.all(
			paths.map((name, id) =>
				task(`t${id}`, (path) => {
					write(path, { [name]: "task" });
					git(path, "add", "-f", name);
				}),
			),
		);
		git(root, "update-index", "--assume-unchanged", "assumed");
		git(root, "init", "-q", "nested");
		write(root, { ignored: "u", "ignored-folder/a": "u", "ignored-file": "u", assumed: "u" });
		write(root, { "nested/a": "u" });
		const before = read(root);
		expect(statuses(await applyToWorkingTree(root, branches))).toEqual(paths.map(() => "conflict"));
		expect(read(root)).toEqual(before);
	});

	it("adds nothing twice among repeated lines, where git's merge would", async () => {
		const text = (tail: string) => `\nr\nr\nu\n}\n}\n\n}\n}\n\n\n}\n${tail}r\nr\n`;
		const { root, task } = createProject({ a: text("") });
		const branches = [
			await task("a", { a: text("}\n}\n") }),
			await task("b", { a: text("r\n\n") }),
		];
		for (const branch of branches) await applyToWorkingTree(root, [branch]);
		const merged = text("}\n}\nr\n\n");
		const again = await applyToWorkingTree(root, branches);
		expect(statuses(again)).toEqual(["already_applied", "already_applied"]);
		expect(read(root)).toEqual({ a: merged });

		write(root, { a: `${merged}user\n` });
		await applyToWorkingTree(root, branches);
		expect(read(root)).toEqual({ a: `${merged}user\n` });
		git(root, "checkout", ".");
		expect(statuses(await applyToWorkingTree(root, branches))).toEqual(["applied", "applied"]);
	});

	it("lets no merge driver drop a task's change, or pass it off as merged", async () => {
		const { root, task } = createProject({ a: lines(), ".gitattributes": "a merge=ours" });
		git(root, "config", "merge.ours.driver", "true");
		const apart = await task("apart", { a: lines({ 1: "task" }) });
		const clash = await task("clash", { a: lines({ 9: "task" }) });
		write(root, { a: lines({ 9: "user" }) });
		commitAll(root);
		expect(statuses(await inspectRunBranches(root, "run"))).toEqual(["unmerged", "unmerged"]);
		const outcomes = await applyToWorkingTree(root, [apart, clash]);
		expect(statuses(outcomes)).toEqual(["applied", "conflict"]);
		expect(read(root).a).toBe(lines({ 1: "task", 9: "user" }));
	});

	it("keeps a private file private, and the files from before each apply", async () => {
		const { root, task } = createProject({ a: "1", b: "1" });
		write(root, { a: "mine" });
		for (const name of ["a", "b"]) fs.chmodSync(join(root, name), 0o600);
		await applyToWorkingTree(root, [await task("a", { a: "2" })]);
		await applyToWorkingTree(root, [await task("b", (at) => fs.chmodSync(join(at, "b"), 0o755))]);
		const modes = ["a", "b"].map((name) => fs.statSync(join(root, name)).mode & 0o777);
		expect(modes).toEqual([0o600, 0o700]);
		await undoApply(root);
		expect(await undoApply(root)).toEqual({ added: [], changed: ["a"], deleted: [], replaced: [] });
		expect(read(root)).toEqual({ a: "mine", b: "1" });
		expect(fs.statSync(join(root, "a")).mode & 0o777).toBe(0o600);
		await expect(undoApply(root)).rejects.toMatchObject({ code: "nothing_to_undo" });
	});

	it("keeps CRLF line ends", async () => {
		const crlf = (text: string) => text.replaceAll("\n", "\r\n");
		const { root, task } = createProject({ a: lines() });
		git(root, "config", "core.autocrlf", "true");
		git(root, "config", "core.safecrlf", "true");
		write(root, { a: crlf(lines({ 0: "user" })), unix: "1\n" });
		const branch = await task("t", { a: crlf(lines({ 0: "user", 5: "task" })) });
		write(root, { a: crlf(lines({ 0: "later" })) });
		await applyToWorkingTree(root, [branch]);
		expect(read(root)).toEqual({ a: crlf(lines({ 0: "later", 5: "task" })), unix: "1\n" });
	});

	it("does not take the files outside a sparse checkout for deleted", async () => {
		const { root, task } = createProject({ "in/a": "1", "out/a": "1" });
		git(root, "sparse-checkout", "set", "--sparse-index", "in");
		const branches = [
			await task("a", { "in/a": "2", "new/a": "2" }),
			await task("b", { "out/a": "2" }),
		];
		expect(git(root, "show", `${branches[0]}:out/a`)).toBe("1");
		expect(await applyToWorkingTree(root, branches)).toMatchObject([
			{ status: "applied", files: ["in/a", "new/a"] },
			{ status: "conflict", conflicts: ["out/a"] },
		]);
		expect(read(root)).toEqual({ "in/a": "2", "new/a": "2" });
	});

	it("puts every file back when one cannot be written", async () => {
		const { root, task } = createProject({
			".gitattributes": "*.dat filter=broken",
			a: "1",
			b: "1",
		});
		write(root, { a: "dirty", untouched: "1" });
		const branch = await task("t", { a: "2", b: null, c: "2", "z.dat": "2" });
		git(root, "config", "filter.broken.smudge", "false");
		git(root, "config", "filter.broken.required", "true");
		fs.utimesSync(join(root, "untouched"), 1, 1);
		const before = read(root);
		await expect(applyToWorkingTree(root, [branch])).rejects.toThrow(/Your files are as they were/);
		expect(read(root)).toEqual(before);
		expect(fs.statSync(join(root, "untouched")).mtimeMs).toBe(1_000);
	});

	it("keeps the lines that a clean filter hides, or leaves the task out", async () => {
		const { root, task } = createProject({ ".gitattributes": "*.ini filter=local" });
		git(root, "config", "filter.local.clean", "sed -e /^secret/d -e 's/^key=.*/key=/'");
		const mine = "a=1\nsecret=mine\nb=1\nkey=mine\nc=1\n";
		write(root, { "edited.ini": mine, "gone.ini": mine, "clash.ini": mine });
		commitAll(root);
		const branches = [
			await task("a", { "edited.ini": "a=2\nb=2\nkey=\nc=2\nd=2\n" }),
			await task("b", { "gone.ini": null }),
			await task("c", { "clash.ini": "a=1\nb=1\nc=1\n" }),
		];
		const refused = { status: "conflict", why: expect.stringContaining("filter hides") };
		expect(await applyToWorkingTree(root, branches)).toMatchObject([
			{ status: "applied" },
			refused,
			refused,
		]);
		expect(read(root)).toMatchObject({
			"edited.ini": "a=2\nsecret=mine\nb=2\nkey=mine\nc=2\nd=2\n",
			"gone.ini": mine,
			"clash.ini": mine,
		});
	});

	it("writes a new file under the attributes that come with it", async () => {
		const { root, task } = createProject({ a: "1" });
		for (const way of ["clean", "smudge"])
			git(root, "config", `filter.rot.${way}`, "tr a-z n-za-m");
		const files = { ".gitattributes": "*.rot filter=rot", "b.rot": "plain" };
		await applyToWorkingTree(root, [await task("t", files)]);
		expect(read(root)).toEqual({ a: "1", ...files });
	});

	it("undoes nothing over later edits, unless forced, and then keeps them", async () => {
		const { root, task } = createProject({ a: "1", b: "1", c: "1" });
		const branch = await task("t", { a: "2", b: "2", c: "2", "new/d": "2" });
		await applyToWorkingTree(root, [branch]);
		write(root, { a: "later", c: "1" });
		const edited = read(root);
		await expect(undoApply(root)).rejects.toThrow("changed since the apply: a.");
		await expect(undoApply(root, { branches: ["other"] })).rejects.toThrow("no apply of these");
		expect(read(root)).toEqual(edited);
		const { replaced } = await undoApply(root, { branches: [branch], force: true });
		expect(replaced.map(({ keptAt }) => fs.readFileSync(keptAt, "utf8"))).toEqual(["later"]);
		expect([read(root), fs.readdirSync(root)]).toEqual([
			{ a: "1", b: "1", c: "1" },
			[".git", "a", "b", "c"],
		]);
	});

	it("knows a chain of tasks that rewrote each other's lines as already applied", async () => {
		const { root, task } = createProject({ a: "1" });
		const first = await task("first", { a: "2", temporary: "1" });
		const chain = [first, await task("fix", { a: "3", temporary: null }, { from: [first] })];
		expect(statuses(await applyToWorkingTree(root, chain))).toEqual(["applied", "applied"]);
		const again = await applyToWorkingTree(root, chain);
		expect(statuses(again)).toEqual(["already_applied", "already_applied"]);
		expect(read(root)).toEqual({ a: "3" });
	});
});

describe("on a branch", () => {
	it("holds the tasks' own changes and none of the user's uncommitted ones", async () => {
		const { root, task, index } = createProject({ a: lines() });
		write(root, { a: lines({ 0: "user" }), untracked: "1" });
		const branches = await Promise.all([
			task("a", { a: lines({ 0: "user", 6: "task" }) }),
			task("b", { untracked: "2" }),
			task("c", { c: "1" }),
		]);
		const before = { files: read(root), index: index() };
		const name = "fix/(ünï)+1";

		const first = await applyToBranch(root, branches.slice(0, 2), { name, message: "-Migrate" });
		expect(first.outcomes).toMatchObject([{ status: "applied" }, { conflicts: ["untracked"] }]);
		expect(git(root, "show", `${name}:a`)).toBe(lines({ 6: "task" }).trim());
		const second = await applyToBranch(root, branches, { name });
		expect(statuses(second.outcomes)).toEqual(["already_applied", "conflict", "applied"]);
		expect((await applyToBranch(root, branches, { name })).commit).toBe(second.commit);
		expect(git(root, "log", "--format=%s", name)).toBe("Apply workflow changes\n-Migrate\nWork");
		expect(git(root, "ls-tree", "--name-only", name)).toBe("a\nc");
		expect({ files: read(root), index: index() }).toEqual(before);

		const diffs = await diffBranches(root, [branches[0], "gone", branches[2]]);
		const added = diffs.map(({ patch }) => patch.toString().match(/^\+\w.*/gm));
		expect(added).toEqual([["+task"], null, ["+1"]]);
	});

	it("refuses bad names, the user's own branches and a branch that is checked out", async () => {
		const { root, task } = createProject({ a: "1" });
		const branches = await Promise.all([task("a", { a: "2" }), task("b", { b: "2" })]);
		git(root, "branch", "mine");
		git(root, "config", "user.name", "Configured");
		git(root, "config", "user.email", "configured@example.com");
		await applyToBranch(root, branches.slice(0, 1), { name: "open" });
		git(root, "checkout", "-q", "open");
		expect(git(root, "log", "-1", "--format=%an")).toBe("Configured");
		const refs = git(root, "for-each-ref");
		for (const name of ["", "-f", "a b", "a\nb", "a..b", "HEAD", "pi-workflow/x", "mine", "open"]) {
			await expect(applyToBranch(root, branches, { name }), name).rejects.toMatchObject({
				code: "invalid_branch",
			});
		}
		expect(git(root, "for-each-ref")).toBe(refs);
	});

	it("makes no branch when HEAD has everything", async () => {
		const { root, task } = createProject({ a: "1" });
		const branch = await task("t", { a: "2" });
		write(root, { a: "2" });
		commitAll(root);
		expect((await applyToBranch(root, [branch], { name: "new" })).commit).toBeUndefined();
		expect(git(root, "branch", "--list", "new")).toBe("");
	});
});

it.each(["merge side", "cherry-pick side", "rebase side", "stash pop"])(
	"applies nothing while git %s has stopped at a conflict",
	async (command) => {
		const { root, task } = createProject({ a: "1\n" });
		const branch = await task("t", { b: "1" });
		write(root, { a: "stashed\n" });
		git(root, "stash");
		for (const name of ["side", "other"]) {
			git(root, "checkout", "-qb", name, "main");
			write(root, { a: `${name}\n` });
			commitAll(root);
		}
		expect(() => git(root, ...command.split(" "))).toThrow();
		const refusal = { code: "unresolved_merge" };
		await expect(applyToWorkingTree(root, [branch])).rejects.toMatchObject(refusal);
		await expect(applyToBranch(root, [branch], { name: "new" })).rejects.toMatchObject(refusal);
		expect(read(root).b).toBeUndefined();
	},
);

it("works in a repository that has no commit", async () => {
	const { root, task } = createProject();
	write(root, { draft: "1" });
	const branch = await task("t", { new: "2" });
	await applyToBranch(root, [branch], { name: "result" });
	expect(git(root, "ls-tree", "--name-only", "result")).toBe("new");
	await applyToWorkingTree(root, [branch]);
	expect(read(root)).toEqual({ draft: "1", new: "2" });
	expect(fs.existsSync(join(root, ".git/index"))).toBe(false);
});
