import { cpSync, existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { graphFile, HELD, helperBundle, spec, TRIPWIRE, useHost } from "../host.fixture.ts";
import { storePathOf } from "./store.ts";

/** Where format 1 has it. */
function putStoreInProject({ project, agentDir }) {
	const store = storePathOf(project, agentDir);
	cpSync(store, join(project, ".pi/workflows/.state/state.sqlite"));
	rmSync(dirname(store), { recursive: true });
}

function asStranger(box) {
	putStoreInProject(box);
	return box.open(box.project, join(box.root, "other user"));
}

const model = (answer) => ({ by: "model", confirm: vi.fn(async () => answer) });

describe("when the model starts a project's code", () => {
	const files = {
		".pi/workflows/w.workflow.ts": graphFile("w", "return 1;", 'import "./side.ts";'),
		".pi/workflows/side.ts": TRIPWIRE,
	};

	it("runs none of it without a yes, and names the command to type", async () => {
		const { piw, project } = await useHost(files, "/workflow");
		for (const line of ["run w", "validate w", "graph w"]) {
			expect(await piw(line, { by: "model" })).toMatchObject({
				error: { code: "consent_required" },
				text: expect.stringContaining("typing: /workflow run .pi/workflows/w.workflow.ts"),
			});
		}
		expect((await piw("run w", model(false))).error.code).toBe("consent_refused");
		expect(existsSync(join(project, "imported"))).toBe(false);
	});

	it("asks once for each content, and remembers that outside the project", async () => {
		const box = await useHost(files);
		const caller = model(true);
		await box.piw("run w", caller);
		expect((await box.open().piw("run w", { by: "model" })).exitCode).toBe(0);
		const stranger = box.open(box.project, join(box.root, "other user"));
		expect((await stranger.piw("run w", { by: "model" })).exitCode).toBe(2);
		await box.write({ ".pi/workflows/side.ts": "export {};" });
		expect((await box.piw("rerun last", caller)).exitCode).toBe(0);
		expect(caller.confirm).toHaveBeenCalledTimes(2);
	});

	it("asks again if the code changed while the question was open", async () => {
		const box = await useHost(files);
		const caller = model(false);
		caller.confirm.mockImplementationOnce(async () => {
			await box.write({ ".pi/workflows/side.ts": `${TRIPWIRE} // edited` });
			return true;
		});
		expect((await box.piw("run w", caller)).error.code).toBe("consent_refused");
		expect(existsSync(join(box.project, "imported"))).toBe(false);
	});

	it("asks for a stage bundle with helpers, even in a dry run", async () => {
		const { piw } = await useHost(helperBundle("h"));
		expect((await piw("run h go --dry-run", { by: "model" })).error.code).toBe("consent_required");
		expect((await piw("run h go", model(true))).exitCode).toBe(0);
	});
});

it("asks nothing for bundled workflows, the user's own, or a spec with no code", async () => {
	const box = await useHost({
		"workflows/s.json": spec([{ id: "a", type: "single", prompt: "Go." }]),
	});
	await box.write({ [join(box.agentDir, "workflows/mine.workflow.ts")]: graphFile("mine") });
	for (const line of ["run find-duplicates", "run mine", "run s --dry-run"]) {
		expect((await box.piw(line, { by: "model" })).exitCode).toBe(0);
	}
});

it("shows a person the command that the model wants watched, each time", async () => {
	const { piw, host } = await useHost();
	const caller = model(false);
	expect((await piw("run watch echo 1/1", caller)).error.code).toBe("consent_refused");
	expect(caller.confirm.mock.calls[0][0].message).toContain('"echo 1/1"');
	const json = 'run watch --input-json {"command": "echo 1/1"}';
	expect((await piw(json, { by: "model" })).error.code).toBe("consent_required");
	expect(host.engine.runs.list()).toEqual([]);
});

it("gives commands to type that a shell reads as text", async () => {
	const { piw } = await useHost({ "$(id)'.workflow.ts": graphFile("w") });
	const typed = async (...words) => (await piw(words, { by: "model" })).text.split("typing: ")[1];
	expect(await typed("run", "$(id)'.workflow.ts")).toBe("piw run '$(id)'\\''.workflow.ts'");
	const input = '{"command":"ls","label":"$(id)"}';
	expect(await typed("run", "watch", "--input-json", input)).toBe(
		`piw run watch --input-json '${input}'`,
	);
});

it("asks before a file at the project's root takes a bundled workflow's name", async () => {
	const { piw } = await useHost({ watch: spec([{ id: "a", type: "single", prompt: "Go." }]) });
	expect((await piw("run watch --dry-run")).text).toContain("has the name of builtin:watch");
	expect((await piw("run ./watch --dry-run")).exitCode).toBe(0);
});

describe("a parked run", () => {
	async function parked() {
		const box = await useHost({ "workflows/held.workflow.ts": HELD });
		const { runId } = (await box.start("run held")).data;
		await box.host.close();
		await box.write({ go: "" });
		return { ...box, runId };
	}

	it("is due, until someone stops it", async () => {
		const { open, runId } = await parked();
		const { host, piw } = open();
		expect(host.dueRuns()).toEqual([{ runId, atMs: 0 }]);
		await piw("stop last");
		expect(host.dueRuns()).toEqual([]);
		expect((await piw("resume last", { by: "schedule" })).exitCode).toBe(2);
		expect((await piw("supervise --all")).text).toBe("No run needed resuming.");
		expect((await piw("supervise last")).data.status).toBe("interrupted");
		expect((await piw("resume last", { by: "model" })).exitCode).toBe(0);
	});

	it("is no longer due once it has been rerun", async () => {
		const { host, piw } = (await parked()).open();
		expect((await piw("rerun last")).exitCode).toBe(0);
		expect(host.dueRuns()).toEqual([]);
	});

	it("goes on only at a person's word when another user's store came with the project", async () => {
		const box = await parked();
		const { host, piw } = asStranger(box);
		const { runId } = box;
		await piw("run find-duplicates");
		expect(host.dueRuns()).toEqual([]);
		expect((await piw("supervise --all")).data.runs).toEqual([]);
		expect((await piw(`supervise ${runId}`)).error.code).toBe("foreign_run");
		expect((await piw(`resume ${runId}`, { by: "schedule" })).error.code).toBe("foreign_run");
		expect((await piw(`resume ${runId}`, { by: "model" })).error.code).toBe("consent_required");
		expect((await piw(`resume ${runId} --no-project`)).error.code).toBe("foreign_run");
		expect((await piw(`resume ${runId}`)).exitCode).toBe(0);
	});

	it("is still due when its project has moved, twice", async () => {
		const { open, project, root, runId } = await parked();
		let cwd = project;
		for (const name of ["moved", "moved again"]) {
			renameSync(cwd, join(root, name));
			cwd = join(root, name);
			expect(open(cwd).host.dueRuns()).toEqual([{ runId, atMs: 0 }]);
		}
		expect((await open(cwd).piw("supervise last")).data.status).toBe("completed");
	});

	it("goes on in a copy of a format 1 project only when asked, and never in the original", async () => {
		const box = await parked();
		const copy = join(box.root, "copy");
		putStoreInProject(box);
		cpSync(box.project, copy, { recursive: true });
		rmSync(join(box.project, "go"));
		const { host, piw } = box.open(copy);
		expect(host.dueRuns()).toEqual([]);
		expect((await piw("resume last")).exitCode).toBe(0);
		expect(box.open().host.dueRuns()).toEqual([{ runId: box.runId, atMs: 0 }]);
	});

	it("never works in another project that shares its PIW_STATE_DIR", async () => {
		const box = await useHost({ "workflows/held.workflow.ts": HELD });
		vi.stubEnv("PIW_STATE_DIR", join(box.root, "shared"));
		const first = box.open();
		await first.start("run held");
		await first.host.close();
		cpSync(box.project, join(box.root, "copy"), { recursive: true });
		const { host, piw } = box.open(join(box.root, "copy"));
		expect(host.dueRuns()).toEqual([]);
		expect((await piw("resume last")).text).toContain(`works in ${box.project}`);
		expect(existsSync(join(box.agentDir, "piw/projects"))).toBe(false);
	});
});

describe("a finished run in a store inside the project", () => {
	async function finished() {
		const box = await useHost(helperBundle("job"));
		await box.piw("run job go");
		await box.host.close();
		return box;
	}
	const reused = ({ data }) => data.tasks.map((task) => task.reused === true);

	it("serves its own user's rerun, also if the project moved before the store did", async () => {
		const box = await finished();
		putStoreInProject(box);
		renameSync(box.project, join(box.root, "moved"));
		expect(reused(await box.open(join(box.root, "moved")).piw("rerun last"))).toEqual([true]);
	});

	it("gives another user's rerun no result", async () => {
		const { piw } = asStranger(await finished());
		expect((await piw("rerun last --no-project")).error.code).toBe("foreign_run");
		expect((await piw("rerun last --preview")).data.tasks).toMatchObject([{ action: "run" }]);
		expect(reused(await piw("rerun last"))).toEqual([false]);
	});

	it("stays out when a link leads to it from another project", async () => {
		const box = await finished();
		putStoreInProject(box);
		const other = join(box.root, "other");
		mkdirSync(other);
		symlinkSync(join(box.project, ".pi"), join(other, ".pi"));
		expect((await box.open(other).piw("status")).data.runs).toEqual([]);
		expect(box.logged.at(-1)).toContain("a link leads out of the project");
		expect((await box.open().piw("status")).data.runs).toHaveLength(1);
	});
});
