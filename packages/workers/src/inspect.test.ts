import { chmod, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { MODELS, piCommand, piPackageDir } from "@piw/testing";
import { describe, expect, it, vi } from "vitest";
import { extensionWithTool, useWorker } from "./conformance/harness.fixture.ts";
import { createWorker, inspectPi } from "./index.ts";

describe("finding Pi", () => {
	it("reports its version, its models, a clash and a broken extension", async () => {
		const { box } = await useWorker("session");
		const rival = join(box.agentDir, "extensions/rival.ts");
		await box.write({
			[rival]: extensionWithTool("workflow", "0"),
			[join(box.agentDir, "extensions/broken.ts")]: 'throw new Error("oops");',
		});
		const report = await inspectPi({ projectDir: box.project });
		expect(report).toMatchObject({
			version: JSON.parse(await readFile(join(piPackageDir(), "package.json"), "utf8")).version,
			agentDir: box.agentDir,
			defaultModel: MODELS.priced,
			clashes: [rival],
			problems: [{ message: expect.stringMatching(/broken\.ts.*oops/) }],
		});
		expect(report.models).toContainEqual({ model: MODELS.unpriced, priced: false });
	});

	it("says how to get a model when there is none, and names a settings file that is broken", async () => {
		const { box, check } = await useWorker("session");
		const settings = join(box.agentDir, "settings.json");
		await box.write({ [settings]: "{,}" });
		await expect(check({})).rejects.toThrow(`Correct ${settings}`);
		await Promise.all([rm(settings), rm(join(box.agentDir, "models.json"))]);
		await expect(check({})).rejects.toThrow("Pi has no usable model. Start `pi` and type /login");
	});

	it("refuses a wrong path, and does not look elsewhere", async () => {
		const { box, check } = await useWorker("process");
		vi.stubEnv("PIW_PI_PATH", box.project);
		await expect(check({})).rejects.toThrow(`There is no Pi at ${box.project}`);
		expect((await inspectPi({ projectDir: box.project })).problems).toMatchObject([
			{ fix: expect.stringContaining("PIW_PI_PATH") },
		]);
	});

	it("takes a package folder, its program, or a launcher script", async () => {
		const { box } = await useWorker("session");
		const program = piCommand({ extensions: [] }).at(-1);
		const script = join(box.home, "pi");
		await box.write({ [script]: `#!/bin/sh\nexec "${process.execPath}" "${program}" "$@"\n` });
		await chmod(script, 0o755);
		for (const piPath of [piPackageDir(), program, script]) {
			const worker = createWorker("session", { projectDir: box.project, piPath });
			expect((await worker.check({ cwd: box.project })).model).toBe(MODELS.priced);
		}
	});

	it("refuses a Pi that is too old", async () => {
		const { box } = await useWorker("session", {
			files: {
				"pi/package.json": {
					name: "@earendil-works/pi-coding-agent",
					main: "a.mjs",
					bin: { pi: "a.mjs" },
				},
				"pi/a.mjs": 'export const VERSION = "1.9.2";',
			},
		});
		const worker = createWorker("session", {
			projectDir: box.project,
			piPath: join(box.project, "pi"),
		});
		await expect(worker.check({ cwd: box.project })).rejects.toThrow(
			"1.10 or newer, and this is 1.9.2",
		);
	});

	it("fails fast when Pi cannot boot", async () => {
		const { box } = await useWorker("process", {
			files: { pi: "#!/bin/sh\necho 'needs Node 22' >&2; exit 1\n" },
		});
		const piPath = join(box.project, "pi");
		await chmod(piPath, 0o755);
		const worker = createWorker("process", { projectDir: box.project, piPath });
		await expect(worker.check({ cwd: box.project })).rejects.toThrow(
			"Pi did not start (exit code 1: needs Node 22)",
		);
	});
});
