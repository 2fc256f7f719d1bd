// Runs the examples of the reference pages and of the packages' READMEs.

import { existsSync } from "node:fs";
import { mkdir, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { piPackageDir, useSandbox } from "../src/index.ts";
import { commitAll, playStages, serveSite, stageOf } from "./bundles.fixture.ts";
import { EXAMPLES, example, usePiw } from "./examples.fixture.ts";
import { PUBLIC_PACKAGES, ROOT, succeed } from "./install.fixture.ts";
import { sections, submit } from "./pi.fixture.ts";

/** A project that has the built packages installed. */
async function projectWith(files, script?) {
	const box = await useSandbox({ script, files: { "package.json": { type: "module" }, ...files } });
	const links = {
		...Object.fromEntries(PUBLIC_PACKAGES.map(({ name, dir }) => [name, dir])),
		"@earendil-works/pi-coding-agent": piPackageDir(),
		"@types/node": join(ROOT, "node_modules/@types/node"),
	};
	for (const [name, dir] of Object.entries(links)) {
		const link = join(box.project, "node_modules", name);
		await mkdir(dirname(link), { recursive: true });
		await symlink(dir, link);
	}
	return box;
}

const specOf = (stages) => ({ schemaVersion: 1, artifactGraph: { stages } });
const ANSWER = sections({ digest: "Ranked.", items: [{ id: "a" }], findings: ["One", "Two"] });
const NPM_TEST = {
	"package.json": { scripts: { test: "true" } },
	".npmrc": "update-notifier=false\n",
};

it("has TypeScript examples whose types hold", async () => {
	const typed = EXAMPLES.filter(({ language, name }) => language === "ts" && name);
	const compilerOptions = { module: "nodenext", strict: true, skipLibCheck: true, noEmit: true };
	const box = await projectWith({
		...Object.fromEntries(typed.map(({ name, code }) => [`${name}.ts`, code])),
		"tsconfig.json": { compilerOptions: { ...compilerOptions, types: ["node"] } },
	});
	expect(await box.run([join(ROOT, "node_modules/.bin/tsc")])).toMatchObject({
		stdout: "",
		exitCode: 0,
	});
});

it("shows programs that run", async () => {
	const origin = await useSandbox({ files: { "a.txt": "A\n" } });
	await commitAll(origin);
	const box = await projectWith(
		{ ".gitignore": "node_modules\nstate\n", "workflows/errors.json": example("stages-spec") },
		(request) => {
			if (request.prompt.includes("in one sentence")) return submit("It counts.")(request);
			return request.prompt.includes("<control>") ? ANSWER : "Little.";
		},
	);
	const site = await serveSite(box, { "/": "The tide turns at noon." });
	await commitAll(box);
	const programs = [
		{ name: "engine-count", prints: /^completed { files: 4 }/ },
		{ name: "store-sqlite-list", prints: /^workflow_\w+ completed free/ },
		{ name: "views-status", prints: /count.*completed/s },
		{
			name: "embedding-host",
			prints: /^script completed "Little."\nstages completed .*\ngraph completed /,
		},
		{ name: "embedding-test", prints: /^$/ },
		{ name: "host-execute", prints: /completed/ },
		{ name: "stages-program", prints: /'check\.parser'.* \[\]\ncompleted {.*Ranked/s },
		{ name: "workers-graph", prints: /^It counts/ },
		{ name: "workspace-apply", prints: /hello\.txt/ },
		{ name: "web-sources-check", args: [site.origin, "turns at noon"], prints: /is there/ },
		{ name: "shell-parser-clone", args: [`file://${origin.project}`], prints: /objects 3 3/ },
		{
			name: "updates-core-line",
			more: "console.log(progressLine(1, 4));",
			prints: /^import {2}1\/4 rows/,
		},
	];
	// One process runs them all, so that the packages and Pi load once.
	const steps = programs.map(
		({ name, args = [] }) =>
			`process.argv.splice(2, 9, ...${JSON.stringify(args)});
			await import("./${name}.ts");
			console.log("<end>");`,
	);
	await box.write({
		...Object.fromEntries(
			programs.map(({ name, more = "" }) => [`${name}.ts`, example(name) + more]),
		),
		"main.js": steps.join("\n"),
	});
	const env = { TMPDIR: box.home };
	const printed = (await succeed(box, ["node", "main.js"], { env })).split("<end>\n");
	programs.forEach(({ name, prints }, index) => {
		expect(printed[index], name).toMatch(prints);
	});
});

it("shows stage workflows, helpers and a controller that run on their fixtures", async () => {
	const spec = JSON.parse(example("stages-spec"));
	spec.artifactGraph.stages.push(JSON.parse(example("stages-helper-stage")));
	const stages = ["stages-shell", "stages-checkpoint", "web-stage"];
	const findings = ["const total = 1;", "const invented = 2;"].map((quote) => ({
		file: "a.js",
		line: 1,
		quote,
	}));
	const box = await useSandbox({
		script: () => ANSWER,
		files: {
			...NPM_TEST,
			"a.js": "const total = 1;\n",
			"workflows/errors.json": spec,
			"workflows/errors.fixtures.json": example("stages-fixtures"),
			"workflows/tally.mjs": example("stages-helper"),
			"workflows/gate.json": specOf(stages.map((name) => JSON.parse(example(name)))),
			"workflows/audit/spec.json": example("dynamic-spec"),
			"workflows/audit/spec.fixtures.json": example("dynamic-fixtures"),
			"workflows/audit/controller.mjs": example("dynamic-controller"),
			"workflows/cite.json": specOf(
				["check", "keep"].map((id) => ({ id, support: { uses: `./${id}.mjs` } })),
			),
			"workflows/check.mjs": `export default () => (${JSON.stringify({ findings })});`,
			"workflows/keep.mjs": example("kit-helper"),
		},
	});
	await commitAll(box);
	const piw = usePiw(box);
	expect(await piw(example("stages-run"))).toMatch(/1 findings.*2 findings/s);
	expect(box.model.requests).toHaveLength(3);

	expect(await piw.json("piw run gate Go. --yes")).toMatchObject({ status: "completed" });
	expect(box.model.requests.at(-1).tools).toContain("workflow_web_source_read");

	const audit = await piw.json("piw run audit Go. --dry-run");
	expect(audit.status).toBe("completed");
	expect(audit.tasks.map(({ key }) => key)).toContain("audit.review-store");

	const { finalOutput } = await piw.json("piw run cite Go.");
	expect(finalOutput).toMatchObject({ digest: "1 finding", findings: [findings[0]] });

	// A Pi child is slow to start, so this spec has one agent.
	await box.write({ "workflows/errors.json": specOf(spec.artifactGraph.stages.slice(0, 1)) });
	expect(await piw(example("workers-process"))).toContain("Ranked.");
});

it("shows graph workflows that run", async () => {
	const graphs = {
		tests: "graph-tests",
		release: "graph-release",
		lines: "updates-action",
		clone: "updates-shell",
	};
	const box = await useSandbox({
		script: submit({ route: "stop", report: "All rows are in." }),
		files: { ...NPM_TEST, "logs/a.log": "1\n2", "logs/b.log": "3", "photos/a": "" },
	});
	for (const [name, block] of Object.entries(graphs)) {
		await box.write({ [`.pi/workflows/${name}.workflow.ts`]: example(block) });
	}
	for (const folder of ["Pictures", "Downloads"]) await mkdir(join(box.home, folder));
	const piw = usePiw(box);
	expect(await piw("piw run tests")).toContain("The tests pass.");
	expect(await piw("piw run release; piw answer last ship", { exits: [3] })).toContain("Approved.");
	expect(await piw.json("piw run lines")).toMatchObject({
		finalOutput: { lines: 3 },
		progress: [{ key: "logs", data: { status: "completed", completed: 2 } }],
	});
	const origin = await useSandbox({ files: { "a.txt": "A\n" } });
	await commitAll(origin);
	await symlink(origin.project, join(box.root, "origin"));
	expect(await piw.json(`piw run clone "file://${box.root}/origin"`)).toMatchObject({
		progress: [{ key: "clone", data: { completed: 3, unit: "objects" } }],
	});
	expect(existsSync(join(box.project, "origin/a.txt"))).toBe(true);
	expect(await piw(example("monitor-run"))).toContain("All rows are in.");
	expect(await piw(example("cli-readme") + example("workflows-duplicates"))).toContain("completed");
});

it("shows how to start a review and research", async () => {
	const play = playStages({
		triage: { intent: "Raise a.", reviewLenses: [{ name: "logic", question: "Why?", files: [] }] },
		reviewers: { findings: [], unchecked: [] },
		report: { summary: "Fine.", nextSteps: [] },
		plan: { framing: "Locks.", researchQuestions: [{ question: "Safe?", lookFor: "The manual." }] },
		"research-questions": { claims: [], gaps: ["Nothing was found."] },
		"normalize-claims": { claims: [] },
		"final-audit": { answer: [], caveats: [], openQuestions: [] },
	});
	const decision = {
		schema: "dynamic-decision-v1",
		decisionId: "first",
		round: 0,
		phase: "final",
		status: "synthesize",
		nextActions: [{ type: "synthesize", actionId: "answer" }],
	};
	const answer = sections({ digest: "None has." }).replace("[]</refs>", '["a.js:1"]</refs>');
	const box = await useSandbox({
		files: { "a.js": "let a = 1;\n" },
		script(request) {
			if (stageOf(request) !== "dynamic") return play(request);
			return request.prompt.includes("dynamic-decision-v1") ? sections(decision) : answer;
		},
	});
	await commitAll(box);
	await box.write({ "a.js": "let a = 2;\n" });
	const piw = usePiw(box);
	expect(await piw(example("bundled-review"))).toMatch(/1 high.*No findings\./s);
	expect(await piw(example("bundled-research"))).toContain("report.md");
	expect(await piw(example("dynamic-ask"))).toContain("None has.");
});
