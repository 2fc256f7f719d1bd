import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { createGate, hang, piwCommand, useSandbox, waitFor } from "../src/index.ts";
import { commitAll, git } from "./bundles.fixture.ts";
import { asked, stage, stageFiles, storeOf, untilRun } from "./cli.fixture.ts";
import { chain, untilGo } from "./pi.fixture.ts";
import { answer, OLD_STORE, useArchive } from "./stored-runs.fixture.ts";
import { bash, editor, filesOf, useRepository, write } from "./worktrees.fixture.ts";

const runsIn = async (box, options) => (await box.piwJson(["status"], options)).json.runs;

it("loses nothing to git clean, in a folder that became part of a repository later", async () => {
	const source = Object.values(chain("w", { wait: untilGo() }))[0];
	const box = await useSandbox({ files: { "app/workflows/w.workflow.ts": source } });
	const app = { cwd: join(box.project, "app") };
	const { storePath } = (await box.piwJson(["doctor"], app)).json;
	const running = box.startPiw(["run", "w"], app);
	await waitFor(() => existsSync(join(app.cwd, "starts.log")));
	expect(storeOf(box)).toBe(storePath);
	await commitAll(box);
	await git(box, "clean", "-xffd");
	expect(existsSync(join(app.cwd, ".pi"))).toBe(false);
	await box.write({ "app/go": "" });
	expect(await running.done).toMatchObject({
		exitCode: 0,
		stderr: expect.not.stringMatching(/deleted/),
	});
	expect(await runsIn(box, app)).toMatchObject([{ status: "completed" }]);
});

it("resumes a killed worktree task in a project that has moved, and gives a copy no runs", async () => {
	const reached = createGate();
	let hasMoved = false;
	const box = await useRepository([editor("first"), editor("second", { after: ["first"] })], {
		files: { "a.txt": "a\n" },
		tasks: {
			*"first.main"() {
				yield write("first.txt", "1\n");
			},
			async *"second.main"() {
				yield bash(hasMoved ? "true" : "echo 2 > cut.txt; git add .; git commit -qm Cut");
				if (!hasMoved) {
					reached.open();
					await hang();
				}
				yield bash("cat a.txt first.txt cut.txt > all.txt");
			},
		},
	});
	const running = box.startPiw(["run", "w", "Go."]);
	await reached.opened;
	await running.kill();
	await box.git("clean", "-xffd");
	const [copy, there] = ["copy", "new näme"].map((name) => ({ cwd: join(box.root, name) }));
	cpSync(box.project, copy.cwd, { recursive: true });
	renameSync(box.project, there.cwd);
	hasMoved = true;
	expect(await runsIn(box, copy)).toEqual([]);

	const before = box.model.requests.length;
	const { json, stderr } = await box.piwJson(["supervise", "last"], there);
	expect(json.status, stderr).toBe("completed");
	expect(new Set(asked(box, before))).toEqual(new Set(["second.main"]));
	await box.piw(["apply", "last"], there);
	expect(filesOf(there.cwd)["all.txt"]).toBe("a\n1\n2\n");
	const record = readFileSync(join(there.cwd, ".pi/workflows", json.runId, "run.json"), "utf8");
	expect([JSON.parse(record).cwd, existsSync(box.project)]).toEqual([there.cwd, false]);
});

it("tells a nested run's helper where its project and its spec are now", async () => {
	const spec = (...stages) => ({ schemaVersion: 1, artifactGraph: { stages } });
	const dynamic = { uses: "./outer.mjs", workflows: { inner: { uses: "./inner/spec.json" } } };
	const box = await useSandbox({
		files: {
			"workflows/w/spec.json": spec({ id: "d", type: "dynamic", dynamic }),
			"workflows/w/outer.mjs": `export default async (ctx) => ({ digest: (await ctx.workflow("inner", "Go.")).status });`,
			"workflows/w/inner/spec.json": spec({ id: "h", support: { uses: "./h.mjs" } }),
			"workflows/w/inner/h.mjs": `import { existsSync, writeFileSync } from "node:fs";
				export default async ({ context: { cwd, originalSpecPath, signal } }) => {
					writeFileSync(cwd + "/seen", originalSpecPath);
					if (!cwd.endsWith("moved")) await new Promise((end) => signal.addEventListener("abort", end));
					return { digest: "Done." };
				};`,
		},
	});
	const running = box.startPiw(["run", "w", "Go."]);
	await waitFor(() => existsSync(join(box.project, "seen")));
	await running.kill();
	const cwd = join(box.root, "moved");
	renameSync(box.project, cwd);
	expect((await box.piwJson(["resume", "last"], { cwd })).json.status).toBe("completed");
	expect(readFileSync(join(cwd, "seen"), "utf8")).toBe(join(cwd, "workflows/w/inner/spec.json"));
	expect((await box.piwJson(["prune"], { cwd })).json.remove).toHaveLength(2);
});

it("lists every project's runs and spend, and removes a gone project's store only by name", async () => {
	const box = await useSandbox({ files: stageFiles([stage("look")]), script: answer });
	const other = { cwd: join(box.root, "other") };
	cpSync(box.project, other.cwd, { recursive: true });
	expect((await box.piwJson(["status", "--all"])).json.projects).toEqual([]);
	await box.piw(["prune"]);
	expect(existsSync(join(box.agentDir, "piw"))).toBe(false);

	const run = async (options) => (await box.piwJson(["run", "w", "Go."], options)).json;
	const [mine, theirs] = await Promise.all([run(), run(other)]);
	expect((await box.piw(["prune", other.cwd, "--yes"])).stderr).toContain("is still there");
	renameSync(other.cwd, join(box.root, "unmounted"));
	const { projects, usage } = (await box.piwJson(["status", "--all"])).json;
	expect(projects).toMatchObject([
		{ path: box.project, gone: false, runs: [{ runId: mine.runId }], usage: mine.usage },
		{ path: other.cwd, gone: true, runs: [{ runId: theirs.runId }], usage: theirs.usage },
	]);
	expect(usage.costUsd).toBe(mine.usage.costUsd + theirs.usage.costUsd);
	expect((await box.piw(["status", "--all"])).stdout).toMatch(
		/other \(gone\) · 1 run · \$0\.\d+.*In all: 2 projects · 2 runs · \$/s,
	);

	const { id, storePath } = projects[1];
	const listed = await box.piw(["prune", "--yes", "--unfinished"]);
	expect(listed.stdout).toContain(`${id}  ${other.cwd}  1 run`);
	expect((await box.piw(["prune", other.cwd])).stdout).toContain("Nothing was removed");
	await box.piw(["prune", id, "--yes"], { env: { PI_SESSION_ID: "a model's shell" } });
	expect(existsSync(storePath)).toBe(true);
	expect((await box.piwJson(["prune", id, "--yes"])).json.removed).toBe(true);
	expect(readdirSync(dirname(dirname(storePath)))).toEqual([projects[0].id]);
});

describe("a format 1 store", () => {
	const hasMoved = (box) => !existsSync(join(box.project, OLD_STORE));

	it("takes its open worktree along, out of git clean's reach", async () => {
		const box = await useArchive("format-1-worktrees.tar.gz");
		const pi = await box.piRpc();
		await waitFor(() => hasMoved(box));
		await pi.quit();
		await git(box, "clean", "-xffd", ".pi/workflows");
		await git(box, "worktree", "prune");
		const [, checkout] = /\nworktree (.*)/.exec(await git(box, "worktree", "list", "--porcelain"));
		expect(dirname(checkout)).toBe(join(dirname(storeOf(box)), "worktrees"));
		expect(await git(box, "-C", checkout, "status", "--short")).toContain("cut.txt");
		expect(existsSync(`${checkout}.in-use`)).toBe(true);
	});

	it("is ignored when it comes with a repository", async () => {
		const box = await useArchive("format-1.tar.gz");
		await commitAll(box);
		await git(box, "add", "-f", OLD_STORE);
		await git(box, "commit", "-qm", "Store");
		const { json, stderr } = await box.piwJson(["status"]);
		expect([json.runs, stderr]).toEqual([[], expect.stringContaining("came with the repository")]);
		await box.piw(["run", "checkpoint"]);
		expect([(await runsIn(box)).length, await git(box, "status", "--short")]).toEqual([1, ""]);
	});

	it("stays while a live process has a run in it, and moves once that has ended", async () => {
		const box = await useSandbox({ files: chain("w", { wait: untilGo() }) });
		const owner = box.startPiw(["run", "w"], { env: { PIW_STATE_DIR: dirname(OLD_STORE) } });
		await waitFor(() => existsSync(join(box.project, "starts.log")));
		const message = expect.stringContaining(`process ${owner.pid} is running`);
		expect(await box.piwJson(["status"])).toMatchObject({
			json: { runs: [{ status: "running" }] },
			stderr: message,
		});
		expect(await box.piw(["run", "w"])).toMatchObject({ stdout: "", stderr: message });
		expect([hasMoved(box), storeOf(box)]).toEqual([false, undefined]);

		const waiting = box.startPiw(["wait", "last"]);
		await box.write({ go: "" });
		expect([(await owner.done).exitCode, (await waiting.done).exitCode]).toEqual([0, 0]);
		await untilRun(box, ({ status }) => status === "completed");
		expect(hasMoved(box)).toBe(true);
	});

	it("is migrated in place under PIW_STATE_DIR", async () => {
		const box = await useArchive("format-1-deep-review.tar.gz");
		const env = { PIW_STATE_DIR: dirname(OLD_STORE) };
		expect(await runsIn(box, { env })).toHaveLength(box.expected.runs.length);
		expect([hasMoved(box), existsSync(join(box.agentDir, "piw"))]).toEqual([false, false]);
	});
});

it("shows the runs in a read-only store of either format, and changes nothing there", async () => {
	const box = await useArchive("format-1.tar.gz");
	// Permissions bind root only once it has given up the power to pass them.
	const bound = process.getuid() === 0 ? ["setpriv", "--bounding-set=-dac_override"] : [];
	const piw = (args, env) => box.run([...bound, ...piwCommand(args)], { env });
	const { runs } = box.expected;
	const check = async (store, env = {}) => {
		const folder = dirname(store);
		const before = filesOf(folder);
		chmodSync(store, 0o400);
		chmodSync(folder, 0o500);
		try {
			const [listed, started] = await Promise.all([
				piw(["status", "--json"], env),
				piw(["run", "checkpoint", "--json"], env),
			]);
			expect(JSON.parse(listed.stdout).runs, listed.stderr).toHaveLength(runs.length);
			expect(JSON.parse(started.stdout).error.code).toBe("read_only");
			expect(filesOf(folder)).toEqual(before);
		} finally {
			chmodSync(folder, 0o700);
			chmodSync(store, 0o600);
		}
	};
	await check(join(box.project, OLD_STORE));
	await check(join(box.project, OLD_STORE), { PIW_STATE_DIR: dirname(OLD_STORE) });
	await box.piw(["status"]);
	await check(storeOf(box));
});
