import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, rmSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { action, defineWorkflow, type WorkflowEngine } from "@piw/engine";
import { describe, expect, it, onTestFinished } from "vitest";
import findDuplicates from "../find-duplicates.workflow.ts";
import { messagesOf, useProject } from "../lib/project.fixture.ts";
import { formatBytes } from "./message.ts";
import { skipReason } from "./paths.ts";
import { scanFolder } from "./scan.ts";

const NOBODY = 65_534;

/** Calls back between the listing and the first read. */
function afterScan(engine: WorkflowEngine, change: () => void) {
	const { scan } = findDuplicates.nodes;
	const run = async (context) => {
		const output = await scan.run(context);
		change();
		return output;
	};
	const nodes = { ...findDuplicates.nodes, scan: { ...scan, run } };
	return engine.run(defineWorkflow({ ...findDuplicates, nodes }));
}

describe("find-duplicates", () => {
	it("reports equal contents, largest waste first, and tells equal sizes apart", async () => {
		const photo = "x".repeat(600_000);
		const project = useProject({
			"a.jpg": photo,
			"old/a copy.jpg": photo,
			"b.jpg": `${photo.slice(1)}y`,
			"1.txt": "hello",
			"2.txt": "hello",
			"deep/er/3.txt": "hello",
			"4.txt": "hello",
			"empty-1": "",
			"empty-2": "",
		});
		const engine = project.open();
		const { runId, view } = await engine.run(findDuplicates);
		expect(view.finalOutput).toEqual({
			folder: project.cwd,
			files: 9,
			hardLinks: 0,
			sets: 2,
			extraCopies: 4,
			wastedBytes: 600_015,
			largest: [
				{ bytesEach: 600_000, copies: 2, paths: ["a.jpg", "old/a copy.jpg"] },
				{ bytesEach: 5, copies: 4, paths: ["1.txt", "2.txt", "4.txt"] },
			],
			summary: "Duplicates waste 600.0 kB: 4 extra copies among 9 files",
		});
		const message = `Duplicates waste 600.0 kB: 4 extra copies among 9 files in ${project.cwd}.

600.0 kB wasted by 2 copies of 600.0 kB
  a.jpg
  old/a copy.jpg
15 bytes wasted by 4 copies of 5 bytes
  1.txt
  2.txt
  4.txt
  and 1 other

Nothing was deleted.`;
		expect(messagesOf(engine, runId)).toEqual([{ kind: "final", message }]);
		expect(view.progress.map(({ data }) => data)).toMatchObject([
			{ status: "completed", completed: 9, unit: "files" },
			{ status: "completed", completed: 1_800_020, total: 1_800_020, unit: "bytes" },
		]);
	});

	it("takes the folder as plain text, quoted or not, and honours minBytes and top", async () => {
		const project = useProject({
			"My Photos/a": "12",
			"My Photos/b": "12",
			"My Photos/c": "123",
			"My Photos/d": "123",
			outside: "123",
		});
		const engine = project.open();
		const find = async (input) => (await engine.run(findDuplicates, input)).view.finalOutput;
		expect(await find({ task: "My Photos" })).toMatchObject({ files: 4, wastedBytes: 5 });
		expect(await find({ task: '"My Photos"' })).toMatchObject({ files: 4, wastedBytes: 5 });
		expect(await find({ folder: "My Photos", minBytes: 3 })).toMatchObject({ wastedBytes: 3 });
		expect(await find({ top: 1 })).toMatchObject({
			sets: 2,
			largest: [{ paths: ["My Photos/c"] }],
		});
	});

	it("says so when an empty folder has no duplicates", async () => {
		const project = useProject();
		const engine = project.open();
		const { runId } = await engine.run(findDuplicates);
		expect(messagesOf(engine, runId)[0].message).toBe(
			`No duplicates among 0 files in ${project.cwd}.`,
		);
	});

	it("counts no waste for hard links, and passes by symbolic links, loops and pipes", async () => {
		const project = useProject({ "dir/a": "same", b: "same", alone: "single" });
		linkSync(project.path("dir/a"), project.path("hard"));
		linkSync(project.path("alone"), project.path("alone-too"));
		symlinkSync("dir/a", project.path("soft"));
		symlinkSync("..", project.path("dir/up"));
		symlinkSync("self", project.path("self"));
		execFileSync("mkfifo", [project.path("pipe")]);
		const { view } = await project.open().run(findDuplicates);
		expect(view.finalOutput).toMatchObject({ files: 5, hardLinks: 2, sets: 1, wastedBytes: 4 });
	});

	it.runIf(process.platform === "linux")("reads files whatever their names", async () => {
		const project = useProject({ "a\n\u001b[2Jb": "same", "é 日本": "same" });
		writeFileSync(Buffer.concat([Buffer.from(project.path("x")), Buffer.from([0xff])]), "same");
		const engine = project.open();
		const { runId, view } = await engine.run(findDuplicates);
		expect(view.finalOutput.largest[0].paths).toEqual(["a\n\u001b[2Jb", "x\ufffd", "é 日本"]);
		expect(messagesOf(engine, runId)[0].message).toContain("\n  a b\n");
	});

	it("leaves out files that vanish, change size or turn into pipes before they are read", async () => {
		const project = useProject({ a: "same", b: "same", gone: "same", cut: "same", pipe: "same" });
		const { view } = await afterScan(project.open(), () => {
			rmSync(project.path("gone"));
			truncateSync(project.path("cut"), 2);
			rmSync(project.path("pipe"));
			execFileSync("mkfifo", [project.path("pipe")]);
		});
		expect(view.finalOutput).toMatchObject({
			wastedBytes: 4,
			skipped: { changed: 3, unreadable: 0, paths: ["cut", "gone", "pipe"] },
		});
		expect(view.progress[1].data).toMatchObject({ completed: 20, total: 20 });
	});

	it("goes on past what it may not read", async () => {
		const project = useProject({ a: "same", b: "same", secret: "same", "locked/c": "same" });
		chmodSync(project.path(".."), 0o755);
		chmodSync(project.path("secret"), 0);
		chmodSync(project.path("locked"), 0);
		const engine = project.open({ storePath: ":memory:" });
		const { runId } = await engine.start(findDuplicates, {}, { parked: true });
		await engine.wait(runId);
		// No permission stops root.
		const user = process.geteuid();
		if (user === 0) process.seteuid(NOBODY);
		onTestFinished(() => {
			process.seteuid(user);
			chmodSync(project.path("locked"), 0o700);
		});
		const { view } = await (await engine.resume(runId, findDuplicates)).done;
		expect(view.finalOutput).toMatchObject({
			wastedBytes: 4,
			skipped: { unreadable: 2, paths: ["locked", "secret"] },
		});
	});

	it("blames a file for a refusal, but not for a shortage of descriptors", () => {
		const failure = (code) => Object.assign(new Error(code), { code, syscall: "open" });
		expect(skipReason(failure("EACCES"))).toBe("unreadable");
		expect(() => skipReason(failure("EMFILE"))).toThrow("EMFILE");
	});

	it("resumes after its last batch, and stores each digest once", async () => {
		const files = Array.from({ length: 2_100 }, (_, n) => [`f${n}`, `${1_000 + (n % 1_050)}`]);
		const project = useProject(Object.fromEntries(files));
		const first = project.open();
		first.subscribe(({ runId }) => {
			const second = first.runs.view(runId).tasks.find(({ key }) => key === "compare#2");
			if (second?.status === "running") void first.park(runId);
		});
		const { runId, view } = await first.run(findDuplicates);
		expect(view.status).toBe("interrupted");

		const resumed = await (await project.open().resume(runId, findDuplicates)).done;
		expect(resumed.view.finalOutput).toMatchObject({ sets: 1_050, wastedBytes: 4_200 });
		const batches = resumed.view.tasks.filter(({ group }) => group === "compare");
		expect(batches.map(({ attempts }) => attempts)).toEqual([1, 2, 1]);
		const stored = resumed.state.steps.filter(({ nodeId }) => nodeId === "compare");
		expect(stored.map(({ output }) => output.digests.length)).toEqual([1_000, 1_000, 100]);
	});

	it("refuses a folder with too many files", async () => {
		const project = useProject({ a: "1", b: "2", c: "3" });
		const nodes = { scan: action({ run: (context) => scanFolder(context, project.cwd, 1, 2) }) };
		const workflow = defineWorkflow({ name: "small", startAt: "scan", nodes, edges: [] });
		const { view } = await project.open().run(workflow);
		expect(view.reason.message).toContain("holds more than 2 files. Choose a folder inside it.");
	});

	it("names what is wrong with its input", async () => {
		const engine = useProject({ file: "x" }).open();
		const reasonOf = async (task) => (await engine.run(findDuplicates, { task })).view.reason;
		expect((await reasonOf("nowhere")).message).toMatch(/There is no folder at .*nowhere/);
		expect((await reasonOf("file")).message).toContain("is a file");
		await expect(engine.run(findDuplicates, { path: "." })).rejects.toThrow(
			"path is not a known field (known: task, folder, minBytes, top)",
		);
	});

	it("never prints a size as 1000.0 of a unit", () => {
		expect([1, 999, 1_000, 999_949, 999_950].map(formatBytes)).toEqual([
			"1 byte",
			"999 bytes",
			"1.0 kB",
			"999.9 kB",
			"1.0 MB",
		]);
	});
});
