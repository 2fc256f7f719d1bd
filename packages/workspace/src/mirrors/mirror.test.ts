import { execFileSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { Mirror, Replicas } from "../mirrors.ts";
import { commitAll, createProject, git, read, scratch, shell, write } from "../project.fixture.ts";
import { Inbox } from "./pieces.ts";

const MIRROR = { mirror: { hasShell: false } };

async function pour(pieces, inbox) {
	let bytes = 0;
	for await (const piece of pieces) {
		inbox.add(piece);
		bytes += piece.base64?.length ?? 0;
	}
	return bytes;
}

/** Puts a task on a runner, as @piw/remote does, less the database. */
async function visit(replicas, worktree, setup?) {
	const mirror = new Mirror(worktree);
	const layout = await mirror.layout();
	const travelled = { bytes: 0 };
	const replica = await replicas.open({
		layout,
		setup,
		fetch: async (inbox, has) => {
			travelled.bytes = await pour(mirror.supplies(layout, has), inbox);
		},
	});
	await pour(mirror.outbox().changes(), replica.inbox);
	replica.outbox.agree(replica.inbox.commit());
	const sh = async (command) => {
		const env = {
			...process.env,
			GIT_AUTHOR_NAME: "A",
			GIT_COMMITTER_NAME: "A",
			GIT_AUTHOR_EMAIL: "a@b",
			GIT_COMMITTER_EMAIL: "a@b",
		};
		const said = execFileSync("sh", ["-ec", command], { cwd: replica.paths.root, env }).toString();
		const inbox = mirror.inbox();
		await pour(replica.outbox.changes(), inbox);
		return { said, changed: mirror.take(inbox) };
	};
	return { ...travelled, replica, layout, sh };
}

it("sends a project's objects to a runner once, and then only what is new", async () => {
	const noise = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000)));
	const { root, run, own } = createProject({ "noise.bin": noise, "a.txt": "a\n" });
	git(root, "remote", "add", "origin", "https://me:token@example.com/app.git");
	git(root, "config", "deploy.secret", "token");
	write(root, { "untracked.bin": Buffer.from(noise.toReversed()) });
	const replicas = new Replicas(scratch(), 1);
	const worktrees = await Promise.all(["1", "2"].map((task) => run.open(task, MIRROR)));
	const first = await Promise.all(worktrees.map((worktree) => visit(replicas, worktree)));
	expect(first.map(({ bytes }) => bytes > 60_000).sort()).toEqual([false, true]);
	expect(first[0].bytes * first[1].bytes).toBe(0);
	expect(JSON.stringify(first[0].layout)).not.toContain("token");

	write(root, { "a.txt": "committed\n" });
	git(root, "-c", "user.name=A", "-c", "user.email=a@b", "commit", "-qam", "Later");
	write(root, { "b.txt": "uncommitted\n" });
	const later = await visit(replicas, await own(root, "later").open("1", MIRROR));
	expect(later.bytes).toBeLessThan(5_000);
	expect(read(later.replica.paths.root)).toEqual(read(root));
});

it("gives the next runner all that a task did, and sends each change once", async () => {
	const { run, filesOf } = createProject({
		".gitignore": "out\n",
		"a.txt": "a\n",
		"d/b.txt": "b\n",
	});
	const worktree = await run.open("1", MIRROR);
	const first = await visit(new Replicas(scratch(), 1), worktree);
	await first.sh(
		"echo 1 > a.txt; git commit -qam One; echo 2 > a.txt; git stash -q; rm -r d; echo x > out",
	);
	expect((await first.sh("echo 3 > a.txt")).changed).toEqual(["a.txt"]);
	expect((await first.sh("echo 4 > a.txt; git init -q inner")).changed).toContain(
		"inner/.git/HEAD",
	);
	expect((await first.sh("true")).changed).toEqual([]);

	const second = await visit(new Replicas(scratch(), 1), worktree);
	const { said } = await second.sh(
		"git log -1 --format=%s; git show stash:a.txt; cat a.txt; git status -s; ls | grep out || :",
	);
	expect(said).toBe("One\n2\n4\n M a.txt\n D d/b.txt\n?? inner/\n");
	const saved = await worktree.close();
	expect([await filesOf(saved), existsSync(saved.keptAt)]).toEqual([["a.txt", "d/b.txt"], true]);
});

it("gives a runner each submodule's history, and carries work in one to the next", async () => {
	const noise = Buffer.from(crypto.getRandomValues(new Uint8Array(60_000)));
	const inner = createProject({ "s.txt": "s\n", "noise.bin": noise });
	const { root, run, own, filesOf } = createProject({ ".gitignore": "*.log\n" });
	git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root, "sub");
	commitAll(root);
	const worktree = await run.open("1", MIRROR);
	const replicas = new Replicas(scratch(), 1);
	const first = await visit(replicas, worktree);
	const { said } = await first.sh(
		"cd sub; git rev-parse HEAD; echo t > s.txt; git commit -qam Inner; echo l > new.log",
	);
	expect(said.trim()).toBe(git(inner.root, "rev-parse", "HEAD").trim());
	expect(await first.sh("git submodule status | cut -c1")).toEqual({ said: "+\n", changed: [] });

	const second = await visit(new Replicas(scratch(), 1), worktree);
	const seen = await second.sh("cd sub; git log -1 --format=%s; git status -s");
	expect(seen.said).toBe("Inner\n?? new.log\n");
	expect(await filesOf(await worktree.close())).toEqual(["sub/new.log", "sub/s.txt"]);

	write(root, { "b.txt": "b\n" });
	const later = await visit(replicas, await own(root, "later").open("1", MIRROR));
	expect(later.bytes).toBeLessThan(8_000);
});

it("prepares a runner's checkout once for tasks in a row, and again for other listed files", async () => {
	const { root, run } = createProject({ ".gitignore": "out\n.env\n", "a.txt": "a\n" });
	write(root, { ".env": "1\n" });
	const replicas = new Replicas(scratch(), 1);
	let setups = 0;
	const setup = { command: "build", run: async (cwd) => void write(cwd, { out: `${++setups}\n` }) };
	const seen = [];
	for (const [task, files] of [
		["1", [".env"]],
		["2", [".e*"]],
		["3", []],
	]) {
		const { sh, replica } = await visit(
			replicas,
			await run.open(task, { ...MIRROR, files }),
			setup,
		);
		seen.push((await sh("cat a.txt out; ls -A | grep -c env || :; echo changed > a.txt")).said);
		await replica.close({ reuse: true });
	}
	expect(seen).toEqual(["a\n1\n1\n", "a\n1\n1\n", "a\n2\n0\n"]);
});

it("neither sends nor writes anything through a link, or outside the checkout", async () => {
	const { run, home } = createProject({ "d/key": "tracked\n" });
	const outside = join(home, "outside");
	write(outside, { key: "private\n" });
	const worktree = await run.open("1", MIRROR);
	const { sh } = await visit(new Replicas(scratch(), 1), worktree);
	await sh(`rm -r d; ln -s '${outside}' d`);
	expect(read(worktree.path)).toEqual({ d: `-> ${outside}` });

	const inbox = new Inbox(worktree.path, home);
	for (const path of ["../x", "/x", "a//b", ".git", ".GIT/config", ".git/objects/info/alternates"])
		expect(() => inbox.add({ path, kind: "file" })).toThrow("cannot take");
	inbox.add({ path: "d/key", kind: "none" });
	inbox.add({ path: "d/new", kind: "file" });
	inbox.commit();
	expect([readdirSync(outside), read(worktree.path)]).toEqual([["key"], { "d/new": "" }]);
});

it("keeps a task here whose files no runner could have", async () => {
	const plain = createProject({ ".gitignore": "node_modules\n", "web/package.json": "{}" });
	write(plain.root, { "web/node_modules/lib/index.js": "" });
	expect(await plain.run.whyLocal({ packages: false })).toBeUndefined();
	expect(await plain.run.whyLocal({ packages: true })).toMatch(
		/^web\/node_modules has no lockfile/,
	);
	write(plain.root, { "web/pnpm-lock.yaml": "" });
	expect(await plain.run.whyLocal({ packages: true, snapshot: "locked" })).toBeUndefined();
	const locked = new Mirror(await plain.run.open("1", { ...MIRROR, snapshot: "locked" }));
	expect((await locked.layout()).installs).toEqual([
		{ folder: "web/", command: "pnpm install --frozen-lockfile" },
	]);

	const python = createProject({ ".gitignore": ".venv\n", "bin/tool": "" });
	write(python.root, { ".venv/bin/pytest": "" });
	vi.stubEnv("PATH", `${python.root}/bin:${python.root}/none:${process.env.PATH}`);
	expect(await python.run.whyLocal({ packages: true })).toBeUndefined();
	vi.stubEnv("PATH", `${python.root}/.venv/bin:${process.env.PATH}`);
	expect(await python.run.whyLocal({ packages: true, snapshot: "active" })).toMatch(
		/^PATH leads to .venv\/bin, which git ignores/,
	);

	const filtered = createProject({ ".gitattributes": "*.key filter=crypt\n", "a.key": "secret" });
	expect(await filtered.run.whyLocal({ packages: false })).toMatch(/git filter/);
});

it("sets a shared worktree up here when a local step follows a remote one, and keeps the work", async () => {
	const { run } = createProject({ ".gitignore": "out\n", "a.txt": "a\n" });
	const setup = shell("echo built > out");
	const mirrored = await run.open("loop", { ...MIRROR, setup });
	expect(read(mirrored.path).out).toBeUndefined();
	const mirror = new Mirror(mirrored);
	await mirror.takeSetup(mirror.inbox());
	await (await visit(new Replicas(scratch(), 1), mirrored)).sh("echo b > a.txt");
	const local = await run.open("loop", { setup, fresh: true });
	expect(read(local.path)).toMatchObject({ "a.txt": "b\n", out: "built\n" });
});
