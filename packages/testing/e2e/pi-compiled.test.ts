import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { callTool, inOrder, piPackageDir, useSandbox } from "../src/index.ts";
import { serveSite } from "./bundles.fixture.ts";
import { statusOf } from "./cli.fixture.ts";
import { chain, command, notified, sections, shown, untilGo } from "./pi.fixture.ts";
import { OLD_STORE, useArchive } from "./stored-runs.fixture.ts";
import { expectGraphsToFailAlone, expectHelpersToFailAlone } from "./workflow-code.fixture.ts";

const inRepository = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
/** `.ci/run` installs Bun 1.3 there. */
const BUN = process.env.PIW_TEST_BUN ?? inRepository(".toolchain/bun/bun");

const spec = (...stages) => ({
	schemaVersion: 1,
	defaults: { agent: "scout" },
	artifactGraph: { stages },
});

it.for([
	["Node", process.execPath],
	["Bun", BUN],
])("keeps text, durability and errors the same in a store on %s", async ([, program], { skip }) => {
	skip(!existsSync(program), "Bun is not installed. .ci/run installs it.");
	const box = await useSandbox();
	const fixture = inRepository("packages/store-sqlite/src/driver.fixture.ts");
	const { stdout, stderr } = await box.run([program, fixture]);
	expect(JSON.parse(stdout || "{}"), stderr).toEqual({
		settings: { journal_mode: "wal", synchronous: 2 },
		texts: Array(6).fill(true),
		halfPair: "a",
		script: "SQLITE_CONSTRAINT_PRIMARYKEY",
		kept: [{ text: "a" }],
		locked: "busy",
		full: "disk_full",
		closed: ["closed", false],
		damaged: "damaged",
	});
});

describe.skipIf(!existsSync(BUN))("a Pi that Bun compiled", () => {
	let dir: string;

	// As Pi's own `build:binary` script does.
	beforeAll(async () => {
		dir = await mkdtemp(join(tmpdir(), "piw-compiled-"));
		const from = (path) => join(piPackageDir(), path);
		await promisify(execFile)(
			BUN,
			[
				...["build", "--compile", from("dist/bun/cli.js"), "--outfile", join(dir, "pi")],
				...["--no-compile-autoload-bunfig", "--no-compile-autoload-dotenv"],
				"--compile-autoload-package-json",
			],
			{ cwd: dir },
		);
		await cp(from("package.json"), join(dir, "package.json"));
		await cp(from("dist/modes/interactive/theme"), join(dir, "theme"), { recursive: true });
	});
	beforeEach(() => void vi.stubEnv("PIW_TEST_PI", join(dir, "pi")));
	afterAll(() => rm(dir, { recursive: true, force: true }));

	it("moves a format 1 store", async () => {
		const box = await useArchive("format-1.tar.gz");
		const { stdout, stderr } = await box.piPrint("/workflow status --limit 20");
		for (const { view } of box.expected.runs) expect(stdout + stderr).toContain(view.runId);
		expect(existsSync(join(box.project, OLD_STORE))).toBe(false);
	});

	it("starts in a project that has a store, and shares it with Node", async () => {
		const box = await useSandbox({
			files: chain("slow", { wait: untilGo() }),
		});
		const owner = box.startPiw(["run", "slow"]);
		await expect.poll(() => existsSync(join(box.project, "starts.log"))).toBe(true);
		await owner.kill();

		const pi = await box.piRpc();
		await shown(pi, /slow \(interrupted\)/);
		await box.write({ go: "" });
		await command(pi, "resume last", /completed/);
		expect((await statusOf(box)).status).toBe("completed");
		expect(await pi.quit()).toMatchObject({ exitCode: 0, stderr: "" });
	});

	it("loads piw's sources where nothing links the workspace, as in a git install", async () => {
		const box = await useSandbox({
			files: {
				"packages/pi-extension/src/index.ts": `export const registerWorkflows = (pi) =>
					pi.registerCommand("probe", { handler: async () => console.error((await import("@piw/lib")).word) });`,
				"packages/lib/package.json": { name: "@piw/lib", exports: { ".": "./index.ts" } },
				"packages/lib/index.ts": 'export const word: string = "found";',
			},
		});
		const entry = join(box.project, "packages/source-entry");
		for (const file of ["package.json", "extension.ts", "load.js", "compile.js"]) {
			await cp(inRepository(`packages/source-entry/${file}`), join(entry, file));
		}
		await symlink(inRepository("node_modules"), join(box.project, "node_modules"));
		const extensions = [join(entry, "extension.ts")];
		expect((await box.piPrint("/probe", { extensions })).stderr).toBe("found\n");
	});

	it("gives helpers and controllers the kit, and finds their syntax errors", async () => {
		const box = await useSandbox({
			files: {
				"workflows/w.json": spec(
					{ id: "h", support: { uses: "./name.mjs" } },
					{ id: "d", type: "dynamic", dynamic: { uses: "./name.mjs" } },
				),
				"package.json": { name: "@piw/workflows", exports: { "./kit": "./claimed.mjs" } },
				"tsconfig.json": {
					compilerOptions: { paths: { "@piw/workflows/kit": ["./claimed.mjs"] } },
				},
				"claimed.mjs": 'export const serialId = () => "claimed";',
				"workflows/name.mjs": `import { serialId } from "@piw/workflows/kit";
					export default ({ sources }) => ({ id: serialId(sources.h?.id ?? "a", 0) });`,
			},
		});
		const pi = await box.piRpc();
		const send = async (line) => JSON.parse(await command(pi, `${line} --json`, /^{/));
		for (const task of ["First.", "Second."]) {
			const { runId } = await send(`run w ${task}`);
			expect(await send(`wait ${runId}`)).toMatchObject({ finalOutput: { id: "a-001-001" } });
		}
		await box.write({ "workflows/name.mjs": "\nconst = 1;" });
		expect((await send("validate w")).issues).toMatchObject([{ line: 2, column: 7 }]);
	});

	it("loads the libraries that mend an answer and check it against a schema", async () => {
		const properties = { n: { type: "integer" }, link: { format: "uri" } };
		const box = await useSandbox({
			files: {
				"workflows/w.json": spec({
					id: "a",
					type: "single",
					readOnly: true,
					output: { controlSchema: "./s.json" },
				}),
				"workflows/s.json": { properties, additionalProperties: false },
			},
			script: () =>
				'<control>{"digest": "d", "n": "1",}</control><analysis>x</analysis><refs>[]</refs>',
		});
		const pi = await box.piRpc();
		const send = async (line) => JSON.parse(await command(pi, `${line} --json`, /^{/));
		const { runId } = await send("run w Go.");
		expect(await send(`wait ${runId}`)).toMatchObject({
			status: "completed",
			finalOutput: { n: 1 },
		});
	});

	it("runs an agent with bash", async () => {
		const box = await useSandbox({
			files: {
				".pi/agents/doer.md": "---\nname: doer\ndescription: Does.\ntools: bash\n---\nDo.",
				"w.json": spec({
					id: "a",
					type: "single",
					agent: "doer",
					worktreePolicy: "off",
					prompt: "Add.",
				}),
			},
			script: ({ toolResults: [sum] }) =>
				sum ? sections({ digest: `It is ${sum}` }) : callTool("bash", { command: "expr 40 + 2" }),
		});
		const { stdout, stderr } = await box.piPrint("/workflow run ./w.json Go.");
		expect(stdout, stderr).toContain("It is 42");
	});

	it("fails a helper that exits, throws or spins, and goes on", expectHelpersToFailAlone);

	it("fails a graph that exits, rejects or spins, and goes on", expectGraphsToFailAlone);

	it("runs a dynamic controller", async () => {
		const box = await useSandbox({
			files: {
				"w/spec.json": spec({ id: "d", type: "dynamic", dynamic: { uses: "./c.mjs" } }),
				"w/c.mjs": `export default async (ctx) => {
					console.log("noise");
					await ctx.agent({ id: "a", prompt: "Do it." });
					return { summary: "Steered." };
				};`,
			},
			script: () => sections(),
		});
		const { stdout, stderr } = await box.piPrint("/workflow run ./w/spec.json Go.");
		expect(stdout, stderr).toContain("Steered.");
		expect(stdout + stderr).not.toMatch(/noise|NotImplemented/);
	});

	it("searches and fetches for an agent, and refuses a private host that is not allowed", async () => {
		const tools = ["workflow_web_search", "workflow_web_fetch_source"];
		const box = await useSandbox({
			files: {
				"w.json": spec({ id: "a", type: "single", agent: "researcher", tools, prompt: "Look." }),
			},
		});
		const { origin } = await serveSite(box, { "/limits": "Forty a minute." });
		box.model.script = inOrder(
			callTool(tools[0], { query: "limits" }),
			callTool(tools[1], { url: `${origin}/limits` }),
			callTool(tools[1], { url: box.model.baseUrl }),
			sections(),
		);
		const { stderr } = await box.piPrint("/workflow run ./w.json Go.");
		expect(box.model.requests.at(-1)?.toolResults, stderr).toEqual(
			["A page.", "Forty a minute.", "blocked_url"].map((text) => expect.stringContaining(text)),
		);
	});

	it("hands agents to a supervisor, or says that it needs Node", async () => {
		const box = await useSandbox({
			files: { "w.json": spec({ id: "a", type: "single", prompt: "Look." }) },
			script: () => sections({ digest: "Seen from afar." }),
		});
		const line = "/workflow run ./w.json Go. --detach";
		const { stderr } = await box.piPrint(line, { env: { PATH: box.home } });
		expect(stderr).toContain("It needs Node.js 22.19 or newer");
		const pi = await box.piRpc();
		await pi.prompt(line);
		expect((await notified(pi))[0].content).toContain("Seen from afar.");
	});
});
