import { once } from "node:events";
import { readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, it } from "vitest";
import { createSandbox } from "../src/index.ts";
import { example } from "./examples.fixture.ts";
import {
	followManual,
	manifestIn,
	npmEnvironment,
	PUBLIC_PACKAGES,
	packInto,
	ROOT,
	serveGit,
	snapshotInto,
	succeed,
} from "./install.fixture.ts";
import { TOUR, takeTour, throughCli, throughPi } from "./install-tour.fixture.ts";

const search = createServer((_request, response) => {
	const results = [{ url: "https://example.com/", title: "Found it", content: "A page." }];
	response.setHeader("content-type", "application/json").end(JSON.stringify({ results }));
});
const source = await createSandbox();
const checkout = join(source.project, "team/piw");
const daemon = await serveGit(source.project, source.env);
const env = { ...(await npmEnvironment()), PIW: checkout, PIW_URL: `${daemon.origin}/team/piw` };

beforeAll(() =>
	Promise.all([
		snapshotInto(source, checkout),
		packInto(join(checkout, "dist")),
		once(search.listen(0, "127.0.0.1"), "listening"),
	]),
);

afterAll(async () => {
	search.close().closeAllConnections();
	daemon.close();
	await source.close();
});

async function newUser({ onTestFinished }) {
	const box = await createSandbox(TOUR);
	onTestFinished(box.close);
	// What is compiled here is of no use to a later test.
	box.env.XDG_CACHE_HOME = join(box.home, ".cache");
	await box.write({
		"package.json": { private: true, type: "module" },
		[join(box.agentDir, "web-search.json")]: {
			provider: "searxng",
			searxngBaseUrl: `http://127.0.0.1:${search.address().port}`,
		},
	});
	return box;
}

/** Resolves with the folder that Pi loaded the skills from. */
async function tourInPi(box, expect) {
	const pi = await box.piRpc({ extensions: [] });
	const { commands } = await pi.request({ type: "get_commands" });
	expect(commands.map(({ name }) => name)).toEqual(
		expect.arrayContaining(["workflow", "skill:execution-router", "skill:workflow-guide"]),
	);
	const guide = commands.find(({ name }) => name === "skill:workflow-guide").sourceInfo.path;
	expect(readdirSync(join(dirname(guide), "scaffolds/matrix-dag"))).toContain("spec.json");
	await takeTour(box, throughPi(pi), expect);
	expect((await pi.quit()).stderr).toBe("");
	return dirname(dirname(guide));
}

async function expectNoDbos(box, bin, expect) {
	const find = ["find", box.root, "-name", "@dbos-inc", "-o", "-path", "*/node_modules/pg"];
	expect(await succeed(box, find)).toBe("");
	const { stderr } = await box.run([bin, "runners", "--database-url", "postgres://u@127.0.0.1/d"]);
	expect(stderr).toContain(
		`npm install --prefix '${box.agentDir}/piw/dbos' --save-exact @dbos-inc/`,
	);
}

async function expectVersionsChecked(box, bin, expect) {
	expect(await succeed(box, [bin, "--version"])).toBe(`${manifestIn(ROOT).version}\n`);
	const pretend = 'Object.defineProperty(process.versions, "node", { value: "20.19.0" })';
	const NODE_OPTIONS = `--import=data:text/javascript,${encodeURIComponent(pretend)}`;
	expect(await box.run([bin, "status"], { env: { NODE_OPTIONS } })).toMatchObject({
		exitCode: 1,
		stderr: expect.stringMatching(/^piw needs Node.js 22.19 or newer/),
	});
}

// One at a time: side by side, they leave each other too little CPU to answer a command in time.
// The limit allows for an empty npm cache on a slow connection.
describe("following docs/install.md", { timeout: 600_000 }, () => {
	it("runs workflows in Pi from a git URL and a checkout, and says what a bare one lacks", async (test) => {
		const first = await newUser(test);
		await followManual(first, example("install-pi-git"), { env });
		const clone = join(await tourInPi(first, test.expect), "../../..");
		test.expect(clone).toMatch(/team\/piw$/);

		// Compiled sources are cached by path, so a checkout in the same place need not compile again.
		await rm(clone, { recursive: true });
		const box = await newUser(test);
		box.env.XDG_CACHE_HOME = first.env.XDG_CACHE_HOME;
		await succeed(box, ["git", "clone", "--quiet", checkout, clone]);
		const bare = await box.piPrint("/workflow list", { extensions: [clone] });
		test.expect(bare.stderr).toContain('not installed. Run "npm install --omit=dev');

		await followManual(box, example("readme-install-pi"), { cwd: clone, env });
		await tourInPi(box, test.expect);
		test.expect(await succeed(box, ["git", "-C", clone, "status", "--porcelain"])).toBe("");
	});

	it("runs workflows in Pi from tarballs", async (test) => {
		const box = await newUser(test);
		await followManual(box, example("install-pi-tarballs"), { env });
		await tourInPi(box, test.expect);
	});

	it("runs workflows with the CLI from git", async (test) => {
		const box = await newUser(test);
		await followManual(box, example("readme-install-cli"), { cwd: checkout, env });
		await takeTour(box, throughCli(box, join(box.home, "bin/piw")), test.expect);
		await expectNoDbos(box, join(box.home, "bin/piw"), test.expect);
		await expectVersionsChecked(box, join(box.home, "bin/pi-workflow"), test.expect);
	});

	it("runs workflows with the CLI from tarballs, beside libraries whose types hold", async (test) => {
		const box = await newUser(test);
		await followManual(box, example("install-cli-tarballs"), { env });
		const bin = join(box.project, "node_modules/.bin");
		await takeTour(box, throughCli(box, join(bin, "piw")), test.expect);
		await expectNoDbos(box, join(bin, "piw"), test.expect);
		await expectVersionsChecked(box, join(bin, "pi-workflow"), test.expect);

		// The extension's types are Pi's, which this project does not have.
		const imports = PUBLIC_PACKAGES.filter(({ exports, pi }) => exports && !pi)
			.flatMap(({ name, exports }) =>
				[".", "./internal"].flatMap((entry) => (exports[entry] ? name + entry.slice(1) : [])),
			)
			.map((entry, index) => `export * as library${index} from "${entry}";`)
			.join("\n");
		await box.write({
			"all.ts": imports,
			"tsconfig.json": {
				compilerOptions: { module: "nodenext", strict: true, types: ["node"] },
				files: ["all.ts"],
			},
		});
		await succeed(box, [join(ROOT, "node_modules/.bin/tsc")]);
		await succeed(box, ["node", "all.js"]);
	});

	it("uses one library alone, and the engine without the rest", async (test) => {
		const box = await newUser(test);
		const print = (code) => succeed(box, ["node", "--input-type=module", "--eval", code]);
		await followManual(box, example("install-library"), { env });
		const count = await print(`import { formatCount } from "@piw/updates-core";
			console.log(formatCount(1234));`);
		test.expect(count).toBe("1,234\n");

		await followManual(box, example("install-engine"), { env });
		const output =
			await print(`import { compute, defineWorkflow, WorkflowEngine } from "@piw/engine";
			const engine = new WorkflowEngine({ storePath: "runs.sqlite" });
			const nodes = { answer: compute({ run: () => 42 }) };
			const workflow = defineWorkflow({ name: "w", startAt: "answer", nodes, edges: [] });
			console.log((await engine.run(workflow)).view.finalOutput);
			await engine.close();`);
		test.expect(output).toBe("42\n");
	});
});
