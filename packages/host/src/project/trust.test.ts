import { cpSync, existsSync, renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { graphFile, HELD, helperBundle, spec, TRIPWIRE, useHost } from "../host.fixture.ts";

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

	it("goes on only at a person's word when another user's store came with the project", async () => {
		const { open, project, root } = await parked();
		const { host, piw } = open(project, join(root, "other user"));
		await piw("run find-duplicates");
		const { runId } = host.engine.runs.list().at(-1);
		expect(host.dueRuns()).toEqual([]);
		expect((await piw("supervise --all")).data.runs).toEqual([]);
		expect((await piw(`supervise ${runId}`)).error.code).toBe("foreign_run");
		expect((await piw(`resume ${runId}`, { by: "schedule" })).error.code).toBe("foreign_run");
		expect((await piw(`resume ${runId}`, { by: "model" })).error.code).toBe("consent_required");
		expect((await piw(`resume ${runId}`)).exitCode).toBe(0);
	});

	it("goes on in a project that has moved, once the old path links to it", async () => {
		const { open, project, root } = await parked();
		renameSync(project, join(root, "moved"));
		symlinkSync(join(root, "moved"), project);
		expect((await open(join(root, "moved")).piw("resume last")).exitCode).toBe(0);
	});

	it("never works in the original from a copy of the project", async () => {
		const { open, project, root } = await parked();
		cpSync(project, join(root, "copy"), { recursive: true });
		const { host, piw } = open(join(root, "copy"));
		expect(host.dueRuns()).toEqual([]);
		expect((await piw("resume last")).text).toContain(`works in ${project}`);
		expect((await piw("rerun last")).exitCode).toBe(0);
	});
});
