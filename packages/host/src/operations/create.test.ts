import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { BUNDLED_SCAFFOLDS_DIR } from "@piw/workflows";
import { describe, expect, it } from "vitest";
import { useHost } from "../host.fixture.ts";

const read = (box, path) => readFileSync(join(box.project, path), "utf8");

describe("init", () => {
	it("copies each scaffold as a valid workflow, with its new name and a schema that exists", async () => {
		const box = await useHost({}, "/workflow");
		for (const scaffold of readdirSync(BUNDLED_SCAFFOLDS_DIR)) {
			const name = `my-${scaffold}`;
			expect((await box.piw(`init ${name} --scaffold ${scaffold}`)).text).toContain(
				"/workflow validate",
			);
			expect((await box.piw(`validate ${name}`)).data).toMatchObject({ ok: true, warnings: [] });
			const spec = JSON.parse(read(box, `workflows/${name}/spec.json`));
			expect(spec.name).toBe(name);
			expect(read(box, join("workflows", name, spec.$schema))).toContain("artifactGraph");
		}
	});

	it("copies each bundled workflow, which then loads with nothing installed", async () => {
		const box = await useHost();
		for (const { name } of (await box.piw("list")).data.workflows) {
			expect((await box.piw(`init --from ${name}`)).exitCode).toBe(0);
			expect((await box.piw(`validate my-${name}`)).text).toMatch(new RegExp(`^my-${name}\\b`));
		}
		const spec = "workflows/my-deep-review/spec.json";
		await box.write({ [spec]: read(box, spec).replace("Code review", "Our review") });
		const { finalOutput } = (await box.piw("run my-deep-review --dry-run")).data;
		expect(readFileSync(finalOutput.reportPath, "utf8")).toMatch(/^# Our review/);
		expect((await box.piw("init --from deep-review")).text).toContain("There is already");
		expect((await box.piw("init --from deep-reveiw")).text).toContain('mean "deep-review"?');
	});

	it("never overwrites, and writes nothing when it refuses", async () => {
		const mine = {
			"tsconfig.json": "mine",
			"workflows/tsconfig.json": "mine",
			"workflows/a.test.mts": "mine",
			"workflows/b/notes.md": "mine",
		};
		const box = await useHost(mine);
		symlinkSync("nowhere", join(box.project, "workflows/c.workflow.ts"));
		const refusals = {
			"a --graph": "a.test.mts already exists",
			b: "workflows/b already exists",
			"c --graph": "c.workflow.ts already exists",
			watch: "bundled with piw",
			"status --graph": "is a command",
			"../out": "A name is",
			café: "A name is",
			"d --scaffold matrix-da": 'Did you mean "matrix-dag"?',
			"d --scaffold ../agents": "The scaffolds are",
			"d --graph --scaffold matrix-dag": "no effect with --graph",
			"--graph": "Give the new workflow a name",
		};
		for (const [words, text] of Object.entries(refusals)) {
			expect(await box.piw(`init ${words}`)).toMatchObject({
				exitCode: 2,
				text: expect.stringContaining(text),
			});
		}
		expect(readdirSync(join(box.project, "workflows"))).toHaveLength(4);

		expect((await box.piw("init e --graph")).data.files).toEqual([
			"workflows/e.workflow.ts",
			"workflows/e.test.mts",
		]);
		expect((await box.piw("init e")).text).toContain("There is already a workflow");
		for (const path of Object.keys(mine)) expect(read(box, path)).toBe("mine");
	});

	it("restores this machine's files after a clone, but not into a folder or link of someone else's", async () => {
		const box = await useHost({ "elsewhere/tsconfig.json": "mine" });
		const local = join(box.project, "workflows/.piw");
		await box.piw("init a --graph");
		rmSync(local, { recursive: true });
		await box.piw("init");
		expect(existsSync(join(local, "load.mjs"))).toBe(true);
		for (const make of [() => mkdirSync(local), () => symlinkSync("../elsewhere", local)]) {
			rmSync(local, { recursive: true });
			make();
			expect((await box.piw("init")).text).toContain("is not one that init wrote");
		}
		expect(read(box, "elsewhere/tsconfig.json")).toBe("mine");
	});
});
