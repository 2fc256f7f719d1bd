import { rmSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { describe, expect, it } from "vitest";
import { callTool, createGate, isAlive, waitFor } from "../src/index.ts";
import { asked, statusOf, storeOf } from "./cli.fixture.ts";
import { bash, editor, shell, useRepository, write } from "./worktrees.fixture.ts";

const completed = (view) => expect(view.status, JSON.stringify(view.reason)).toBe("completed");

it("fails a task whose checkout is removed under it, and deletes nothing", async () => {
	let checkout = "";
	const box = await useRepository([editor("edit")], {
		files: { "a.txt": "a\n", "src/b.txt": "b\n" },
		tasks: {
			async *"edit.main"() {
				const here = (yield bash("pwd -P")).trim();
				if (!checkout) rmSync(here, { recursive: true });
				checkout ||= here;
				yield write("one-more.txt", "new\n");
			},
		},
	});
	const before = box.files();
	const { status, tasks } = await box.runs();
	expect(checkout.startsWith(box.agentDir)).toBe(true);
	expect([status, tasks[0].statusDetail]).toEqual(["failed", "worktree_failed"]);
	await box.piw(["apply", "last", "--force"]);
	expect(box.files()).toEqual(before);

	completed((await box.piwJson(["resume", "last"])).json);
	expect((await box.piw(["apply", "last"])).stdout).toContain("1 file added, 0 changed, 0 deleted");
	expect(box.files()).toEqual({ ...before, "one-more.txt": "new\n" });
});

it("lets an owner that wakes after a takeover harm nothing of the new owner's", async () => {
	const keys = ["a", "b", "c"];
	const [old, next] = [createGate(), createGate()];
	let gate = old;
	const held = new Map([old, next].map((one) => [one, new Set()]));
	const box = await useRepository(
		[...keys, "sleep"].map((id) => editor(id, { after: [] })),
		{
			tasks: {
				*"sleep.main"() {
					yield bash(gate === old ? `echo $$ > '${box.root}/shared/pid'; exec sleep 600` : "true");
				},
				async *"*"(key, { toolResults }) {
					const mine = gate;
					yield write(`${key}-1.txt`, "first\n");
					if (toolResults.length === 1) {
						held.get(mine).add(key);
						await mine.opened;
					}
					yield bash(`echo ${mine === old ? "stale" : "second"} > ${key}-2.txt`);
				},
			},
		},
	);
	const before = box.files();
	await box.sh("mkdir ../shared");
	const first = box.startPiw(["run", "w", "Go.", "--writable", "../shared"]);
	await waitFor(() => held.get(old).size === 3);
	const sleeper = await waitFor(async () => Number(await box.sh("cat ../shared/pid || true")));
	const store = new DatabaseSync(storeOf(box), { timeout: 10_000 });
	// With the write lock held, the owner cannot be frozen inside a transaction.
	store.exec("BEGIN IMMEDIATE");
	process.kill(first.pid, "SIGSTOP");
	store.exec("UPDATE runs SET lease_until = 0; COMMIT");
	store.close();

	gate = next;
	const second = box.startPiw(["resume", "last"]);
	await waitFor(() => held.get(next).size === 3);
	await waitFor(() => !isAlive(sleeper));
	old.open();
	process.kill(first.pid, "SIGCONT");
	expect((await first.done).exitCode).not.toBe(0);
	next.open();
	expect((await second.done).exitCode).toBe(0);

	const { runId } = await statusOf(box);
	expect(JSON.parse(box.read(`.pi/workflows/${runId}/run.json`)).status).toBe("completed");
	expect((await box.piw(["apply", "last"])).exitCode).toBe(0);
	const added = keys.flatMap((id) => [
		[`${id}.main-1.txt`, "first\n"],
		[`${id}.main-2.txt`, "second\n"],
	]);
	expect(box.files()).toEqual({ ...before, ...Object.fromEntries(added) });
});

describe.for(["npm", "pnpm"])("in a workspace that %s has installed", (tool) => {
	const manifest = (name, more) => ({ name, version: "1.0.0", type: "module", ...more });
	const files = {
		".gitignore": "node_modules\n",
		"package.json": manifest("root", {
			private: true,
			workspaces: ["packages/*"],
			scripts: { test: "node packages/app/test.js && echo cached > node_modules/.cache-file" },
		}),
		"pnpm-workspace.yaml": "packages:\n  - packages/*\n",
		"packages/lib/package.json": manifest("lib", { main: "index.js" }),
		"packages/lib/index.js": "export const two = 2; // oldLog\n",
		"packages/app/package.json": manifest("app", {
			dependencies: { lib: tool === "npm" ? "*" : "workspace:*" },
		}),
		"packages/app/test.js": `import { two } from "lib";\nprocess.exitCode = two - 2;\n`,
	};

	it("runs the migration's tests against the worktree's own packages", async () => {
		let content = "garbage (";
		const box = await useRepository([], { files });
		box.model.script = ({ toolResults }) =>
			toolResults.length > 0
				? '{"outcome": "changed", "summary": "Done."}'
				: callTool("write", { path: "packages/lib/index.js", content });
		await box.sh(`rm -r workflows; ${tool} install --offline`);
		const before = box.files();
		const input = { containing: "oldLog", maxRounds: 0 };
		const migrate = () => box.piw(["run", "migrate", "Go.", "--input-json", JSON.stringify(input)]);

		const broken = await migrate();
		expect([broken.exitCode, broken.stdout]).toEqual([1, expect.stringContaining("1 new failure")]);
		expect(broken.stderr).toContain(`The test command: CI=true ${tool} run test`);
		expect((await box.piw(["apply", "last"])).stderr).toContain("nothing was applied");
		content = "export const two = 1 + 1;\n";
		expect((await migrate()).stdout).toContain("The tests pass.");
		expect(box.files()).toEqual(before);
	});
});

it("gives a task the submodules and filtered files that the user has, and keeps its ignored report", async () => {
	const box = await useRepository([editor("edit")], {
		files: { ".gitignore": "reports/\n" },
		tasks: {
			*"edit.main"() {
				const seen = yield bash("cat vendor/lib.txt secret.txt; git status --short; echo x > junk");
				yield bash("echo more >> secret.txt; echo patched >> vendor/lib.txt; rm junk");
				yield write("reports/found.md", seen);
			},
		},
	});
	// Like git-crypt, this filter finds its key through the repository that it runs in.
	await box.sh(`
		git init -q ../lib; echo library > ../lib/lib.txt; git -C ../lib add .; git -C ../lib commit -qm Lib
		git -c protocol.file.allow=always submodule -q add ../lib vendor; rm -rf ../lib
		mkdir .git/crypt; echo n-za-m > .git/crypt/key
		code='key=$(cat "$(git rev-parse --git-dir)/crypt/key") && tr a-z "$key"'
		git config filter.crypt.clean "$code"; git config filter.crypt.smudge "$code"
		git config filter.crypt.required true
		echo 'secret.txt filter=crypt' > .gitattributes; echo plain > secret.txt
		git add .; git commit -qm More`);
	const before = box.files();
	completed(await box.runs());
	expect((await box.piw(["diff", "last", "--ignored"])).stdout).toContain("+library");
	expect((await box.piw(["apply", "last"])).stdout).toContain("ignored by git: reports/found.md");
	expect(box.files()).toEqual({
		...before,
		"reports/found.md": "library\nplain\n",
		"secret.txt": "plain\nmore\n",
		"vendor/lib.txt": "library\npatched\n",
	});
});

it("publishes none of the user's uncommitted files, and makes no branch", async () => {
	const box = await useRepository([shell("edit", "echo new > a.txt")], {
		files: { "a.txt": "old\n", "b.txt": "old\n" },
	});
	await box.sh(`
		git branch pi-workflow; git init -q --bare ../remote.git; git remote add origin ../remote.git
		echo private > b.txt; echo private > draft.txt; head -c 5000000 /dev/urandom > large.bin`);
	completed(await box.runs());
	expect(await box.git("branch", "--format=%(refname:short)")).toBe("main\npi-workflow\n");
	expect(Number.parseInt(await box.sh("du -sk .git"), 10)).toBeLessThan(1_000);

	expect((await box.piw(["apply", "last", "--branch", "result"])).exitCode).toBe(0);
	await box.git("push", "-q", "--all", "origin");
	expect(await box.git("diff", "--name-only", "main", "result")).toBe("a.txt\n");
	const pushed = await box.sh("git -C ../remote.git cat-file --batch-all-objects --batch");
	expect([pushed.includes("new\n"), pushed.includes("private")]).toEqual([true, false]);
});

describe("plan, implement, loop and review", () => {
	const stages = [
		{ id: "plan", type: "single", prompt: "Plan." },
		editor("implement", { from: "plan" }),
		{
			id: "check",
			type: "loop",
			from: "implement",
			maxRounds: 2,
			until: { stage: "test", path: "$.said", equals: "built\nfixed" },
			stages: [editor("fix"), shell("test", "cat code.txt", { worktreePolicy: undefined })],
		},
		{ id: "review", type: "single", from: "check", prompt: "Review." },
	];
	const useChain = (fix) =>
		useRepository(stages, {
			files: { "code.txt": "original\n" },
			tasks: {
				*"plan.main"() {
					yield ["read", { path: "code.txt" }];
				},
				*"implement.main"() {
					yield write("code.txt", "built\n");
				},
				*"review.main"() {
					return { saw: yield ["read", { path: "code.txt" }] };
				},
				*"*"() {
					yield bash(fix);
				},
			},
		});

	it("shows each stage the changes of those before it", async () => {
		const box = await useChain("echo fixed >> code.txt");
		const view = await box.runs();
		completed(view);
		expect([view.finalOutput.saw.trim(), box.read("code.txt")]).toEqual([
			"built\nfixed",
			"original\n",
		]);
		expect(asked(box)).not.toContain("check.r02.fix");
		await box.piw(["apply", "last"]);
		expect(box.read("code.txt")).toBe("built\nfixed\n");
	});

	it("fails when the tests never pass, shows the review, and offers no apply", async () => {
		const box = await useChain("echo wrong >> code.txt");
		const { exitCode, stdout } = await box.piw(["run", "w", "Go."]);
		expect(exitCode).toBe(1);
		expect(stdout).toMatch(/saw +built.*Loop check ran out of rounds/s);
		expect(stdout).not.toContain("piw apply");

		expect((await box.piw(["apply", "last"])).stderr).toContain("nothing was applied");
		expect(box.read("code.txt")).toBe("original\n");
		await box.piw(["apply", "last", "--task", "implement"]);
		expect(box.read("code.txt")).toBe("built\n");
		await box.piw(["apply", "last", "--force"]);
		expect(box.read("code.txt")).toBe("built\nwrong\nwrong\n");
	});
});

it("tells a stage of the changes before it that conflict", async () => {
	const review = { id: "review", type: "single", from: ["one", "two"], prompt: "Review." };
	const rivals = ["one", "two"].map((id) => shell(id, `echo ${id} > a.txt`, { after: [] }));
	const box = await useRepository([...rivals, review], {
		files: { "a.txt": "a\n" },
		tasks: {
			*"*"() {
				return { saw: yield ["read", { path: "a.txt" }] };
			},
		},
	});
	expect((await box.runs()).finalOutput.saw.trim()).toBe("one");
	expect(box.model.requests[0].prompt).toMatch(/conflict.*two\.main.*a\.txt/s);
});
