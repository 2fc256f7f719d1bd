// scripts/run demo-runners: a migration on two runners, with a scratch PostgreSQL and a scripted model.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { callTool, createGate, type ModelScript } from "./model-script.ts";
import { findPostgres, PRIVATE_POSTGRES, startPostgres } from "./postgres.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";

const MODULES = ["cart", "orders", "search", "users", "billing", "mail"];
const RUNNERS = ["left", "right"];

const WORKFLOW = `export const meta = { name: "to-log-info", description: "Replaces oldLog with log.info." };
const files = ${JSON.stringify(MODULES.map((name) => `src/${name}.js`))};
await parallel(files.map((file) => () =>
	agent(\`Replace oldLog with log.info in \${file}\`, { label: file, isolation: "worktree" })));
const test = await shell("! grep -r oldLog src", { label: "test", from: files, allowFailure: false });
return \`\${test.changedFiles.length} files migrated.\`;`;

const atWork = createGate();
const listed = createGate();

const migrator: ModelScript = async ({ prompt, toolResults }) => {
	const path = /src\/\w+\.js/.exec(prompt)?.[0];
	atWork.open();
	await listed.opened;
	const steps = [
		callTool("read", { path }),
		callTool("edit", { path, edits: [{ oldText: "oldLog(", newText: "log.info(" }] }),
		callTool("bash", { command: `node --check ${path} && sleep 1` }),
	];
	return steps[toolResults.length] ?? "Done.";
};

async function show(box: Sandbox, args: string[]): Promise<void> {
	const { stdout, stderr, exitCode } = await box.piw(args);
	console.log(`\n$ piw ${args.join(" ")}\n${(stdout || stderr).trimEnd()}`);
	if (exitCode !== 0) throw new Error(`That exited with ${exitCode}.\n${stderr}`);
}

async function demonstrate(owner: Sandbox, machine: Sandbox, databaseUrl: string): Promise<void> {
	await owner.run(["sh", "-c", "git init -q && git add . && git commit -qm Start"]);
	await owner.write({ [`${owner.agentDir}/piw.json`]: { runners: { databaseUrl } } });
	for (const name of RUNNERS) {
		const args = ["runner", "--name", name, "--slots", "2"];
		const runner = machine.startPiw(args, { env: { PIW_RUNNERS_URL: databaseUrl } });
		await runner.waitForOutput("is ready");
		console.log(`\n$ piw ${args.join(" ")} &\n${runner.output.stdout.trimEnd()}`);
	}
	const running = show(owner, ["run", "to-log-info"]);
	await Promise.race([atWork.opened, running]);
	await show(owner, ["runners"]);
	listed.open();
	await running;
	await show(owner, ["inspect", "last"]);
	await show(owner, ["diff", "last", "--stat"]);
	await show(owner, ["apply", "last"]);
}

if (!findPostgres()) {
	console.log("Fetching PostgreSQL into .toolchain/postgresql");
	const from = ["--override-channels", "--channel", "conda-forge", "postgresql"];
	try {
		execFileSync("micromamba", [
			"create",
			"--quiet",
			"--yes",
			"--prefix",
			PRIVATE_POSTGRES,
			...from,
		]);
	} catch {
		console.error(
			"The demo needs a PostgreSQL server: apt install postgresql, or install micromamba.",
		);
		process.exit(1);
	}
}

const interrupted = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
const postgres = await startPostgres();
const sources = MODULES.map((name) => [`src/${name}.js`, `oldLog("${name} is ready");\n`]);
const files = { ".pi/workflows/to-log-info.js": WORKFLOW, ...Object.fromEntries(sources) };
const [owner, machine] = await Promise.all([
	createSandbox({ files, script: migrator }),
	createSandbox(),
]);
console.log("Started a scratch PostgreSQL. The model is scripted, so this costs nothing.");
try {
	await Promise.race([demonstrate(owner, machine, postgres.urlOf("piw")), interrupted]);
} finally {
	await Promise.allSettled([owner.close(), machine.close()]);
	await postgres.close();
	console.log("\nRemoved the database, the runners and the project.");
}
