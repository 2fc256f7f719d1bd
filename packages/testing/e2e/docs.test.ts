import { mkdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { inOrder, piPackageDir, useSandbox } from "../src/index.ts";
import { commitAll } from "./bundles.fixture.ts";
import { PAGES } from "./examples.fixture.ts";
import { PUBLIC_PACKAGES, ROOT, succeed } from "./install.fixture.ts";
import { sections, submit } from "./pi.fixture.ts";
import { blocksIn, paste, putOnPath } from "./recipe.fixture.ts";

/** A project that has the built packages installed. */
async function projectWith(files, script?) {
	const box = await useSandbox({ script, files: { "package.json": { type: "module" }, ...files } });
	const links = {
		...Object.fromEntries(PUBLIC_PACKAGES.map(({ name, dir }) => [name, dir])),
		"@earendil-works/pi-coding-agent": piPackageDir(),
		"@earendil-works/pi-tui": join(ROOT, "packages/cli/node_modules/@earendil-works/pi-tui"),
		"@types/node": join(ROOT, "node_modules/@types/node"),
	};
	for (const [name, dir] of Object.entries(links)) {
		const link = join(box.project, "node_modules", name);
		await mkdir(dirname(link), { recursive: true });
		await symlink(dir, link);
	}
	return box;
}

/** What the fragments take from the text around them. */
const GIVEN = `
	declare const engine: import("@piw/engine").WorkflowEngine;
	declare const publishUpdate: import("@piw/engine").WorkflowActionContext["publishUpdate"];
	declare const data: import("@piw/engine").ProgressData;
	declare const sources: import("@piw/web-sources/internal").Sources;
	declare const pi: import("@earendil-works/pi-coding-agent").ExtensionAPI;
	declare const ctx: import("@earendil-works/pi-coding-agent").ExtensionCommandContext;
	declare const runId: string;
	declare module "@osolmaz/pi-workflows/builtins";`;

it("has TypeScript examples whose types hold", async () => {
	const examples = PAGES.filter((page) => !page.startsWith("packages/testing/")).flatMap((page) =>
		blocksIn(page, "ts").map((code, index) => [`${page}-${index}.ts`, code]),
	);
	const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, noEmit: true };
	const box = await projectWith({
		...Object.fromEntries(examples),
		"given.d.ts": GIVEN,
		"tsconfig.json": { compilerOptions: { ...compilerOptions, types: ["node"] } },
	});
	expect(await box.run([join(ROOT, "node_modules/.bin/tsc")])).toMatchObject({
		stdout: "",
		exitCode: 0,
	});
});

const [SPEC, SHELL_STAGE, CHECKPOINT, HELPER_STAGE, FIXTURES] = blocksIn(
	"docs/stage-workflows.md",
	"json",
);
const ANSWER = sections({ digest: "Ranked.", items: [{ id: "a" }] });

describe("a whole program in the docs", () => {
	it.for([
		["docs/embedding.md", 1, /^completed { greeted: 'world' }/],
		["docs/embedding.md", 2, /^$/],
		["packages/engine/README.md", 0, /^completed { files: 4 }/],
		["packages/host/README.md", 0, /completed/],
		["packages/stages/README.md", 0, /completed {.*Ranked/s, () => ANSWER],
		["packages/store-sqlite/README.md", 0, /^$/],
		["packages/workers/README.md", 0, /^It counts/, inOrder(submit("It counts."))],
	])("runs: %s, example %i", async ([page, index, output, script]) => {
		const files = { "main.ts": blocksIn(page, "ts")[index], "workflows/errors.json": SPEC };
		const box = await projectWith(files, script);
		expect(await succeed(box, ["node", "main.ts"])).toMatch(output);
	});
});

it("shows a program that embeds each kind of workflow", async () => {
	const box = await projectWith(
		{ "main.ts": blocksIn("docs/embedding.md", "ts")[0] },
		() => "Little.",
	);
	await box.write({ ".gitignore": "node_modules\n" });
	await commitAll(box);
	await box.write({ "new.js": "export {};\n" });
	expect(await succeed(box, ["node", "main.ts"])).toMatch(
		/^script completed "Little."\nstages completed .*\ngraph completed /,
	);
});

it("shows a stage workflow, a helper and fixtures that work together", async () => {
	const [helper, test] = blocksIn("docs/stage-workflows.md", "js");
	const spec = JSON.parse(SPEC);
	spec.artifactGraph.stages.push(JSON.parse(HELPER_STAGE));
	const stages = [SHELL_STAGE, CHECKPOINT].map((one) => JSON.parse(one));
	const files = {
		"workflows/errors.json": spec,
		"workflows/errors.fixtures.json": FIXTURES,
		"workflows/tally.mjs": helper,
		"workflows/gate.json": { schemaVersion: 1, artifactGraph: { stages } },
		"test.js": `${test}\nconsole.log(view.finalOutput.digest);`,
	};
	const box = await projectWith(files, () => ANSWER);
	putOnPath(box, "piw");
	const [commands] = blocksIn("docs/stage-workflows.md", "sh");
	expect(await paste(box, commands)).toMatchObject({ exitCode: 0 });
	expect(box.model.requests).toHaveLength(3);
	expect((await box.piw(["run", "gate", "Go.", "--dry-run"])).exitCode).toBe(0);
	expect(await succeed(box, ["node", "test.js"])).toBe("0 findings\n");
});

it("shows a controller that runs on its fixtures", async () => {
	const [spec, fixtures] = blocksIn("docs/dynamic-stages.md", "json");
	const box = await useSandbox({
		files: {
			"workflows/audit/spec.json": spec,
			"workflows/audit/spec.fixtures.json": fixtures,
			"workflows/audit/controller.mjs": blocksIn("docs/dynamic-stages.md", "js")[0],
		},
	});
	const { json } = await box.piwJson(["run", "audit", "--dry-run"]);
	expect(json.status).toBe("completed");
	expect(json.tasks.map(({ key }) => key)).toContain("audit.review-store");
});

it("shows a helper that checks citations with the kit", async () => {
	const findings = ["const total = 1;", "const invented = 2;"].map((quote) => ({
		file: "a.js",
		line: 1,
		quote,
	}));
	const stages = ["check", "keep"].map((id) => ({ id, support: { uses: `./${id}.mjs` } }));
	const box = await useSandbox({
		files: {
			"a.js": "const total = 1;\n",
			"workflows/w.json": { schemaVersion: 1, artifactGraph: { stages } },
			"workflows/check.mjs": `export default () => (${JSON.stringify({ findings })});`,
			"workflows/keep.mjs": blocksIn("docs/bundled-workflows.md", "js")[0],
		},
	});
	const { json } = await box.piwJson(["run", "w", "Go."]);
	expect(json.finalOutput).toMatchObject({ digest: "1 finding", findings: [findings[0]] });
});

it("shows graph workflows that run", async () => {
	const [tests, release] = blocksIn("docs/graph-workflows.md", "ts");
	const box = await useSandbox({
		files: {
			"package.json": { scripts: { test: "true" } },
			".npmrc": "update-notifier=false\n",
			".pi/workflows/tests.workflow.ts": tests,
			".pi/workflows/release.workflow.ts": release,
		},
	});
	expect((await box.piw(["run", "tests"])).stderr).toContain("The tests pass.");
	expect((await box.piw(["run", "release"])).exitCode).toBe(3);
	expect((await box.piw(["answer", "last", "ship"])).stderr).toContain("Approved.");
});
