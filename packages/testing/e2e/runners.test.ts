import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { isAlive, type Postgres, startPostgres } from "../src/index.ts";
import { useFleet } from "./runners.fixture.ts";
import { callsFor, FILES, PREPARE, STAGES } from "./workspace-conformance.fixture.ts";
import { bash, editor, useRepository, write } from "./worktrees.fixture.ts";

let postgres: Postgres;
beforeAll(async () => {
	postgres = await startPostgres();
});
afterAll(() => postgres.close());

const soon = (look) => expect.poll(look, { interval: 250 });

it("gives the same results, reads and changes on a runner that sees nothing of the owner's disk", async () => {
	const fleet = await useFleet(postgres);
	let results = {};
	let leak = "";
	const box = await useRepository(STAGES, {
		files: FILES,
		tasks: {
			*"*"(key) {
				const stage = key.split(".")[0];
				const seen = [];
				for (const [call] of callsFor(box)[stage]) seen.push(yield call);
				results[stage] = seen.map((text) =>
					text
						.replace(/\S+home of Zoë\S+claim-\w+\/\d+\/café project/g, "CHECKOUT")
						.replace(/piw-task-\w+/, ""),
				);
				if (stage === "try")
					leak = yield bash(
						"cat /proc/*/cmdline /proc/*/task/*/cmdline | tr '\\0' '\\n' | grep -a postgres:/; env",
					);
			},
		},
	});
	await box.sh(PREPARE);
	const [settings, writable] = [join(box.agentDir, "piw.json"), [fleet.mailbox]];
	await box.write({ [settings]: { writable } });
	const launcher = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", box.root];

	async function outcome(env) {
		results = {};
		const run = await box.piwJson(["run", "w", "Go."], { env: { OPENAI_API_KEY: "key", ...env } });
		expect(run.json.status, run.stdout).toBe("completed");
		const reads = await box.sh(
			`cd .pi/workflows/${run.json.runId} && find . -name reads.jsonl | sort | xargs tail`,
		);
		const diff = (await box.piw(["diff", "last"])).stdout;
		const ignored = (await box.piw(["diff", "last", "--ignored"])).stdout;
		return { run, same: { results, reads, diff, ignored, output: run.json.finalOutput.output } };
	}
	const local = await outcome({});
	expect(local.run.stderr).toContain('runsOn "big" runs on this machine');
	for (const [stage, calls] of Object.entries(callsFor(box)))
		expect(local.same.results[stage]).toEqual(
			calls.map(([, pattern]) => expect.stringMatching(pattern)),
		);
	expect(local.same.reads).toContain('"of":"search"');
	for (const part of [
		"GIT binary patch",
		"new mode 100755",
		"new file mode 120000",
		"deleted file",
		"forced.log",
		"check.txt",
		"+first",
	])
		expect(local.same.diff).toContain(part);
	expect(local.same.diff).not.toMatch(/made|discarded/);

	await fleet.start("far", ["--label", "big", "--slots", "1"], launcher);
	await box.write({ [settings]: { writable, runners: { databaseUrl: fleet.url } } });
	const remote = await outcome({});
	for (const [part, here] of Object.entries(local.same))
		expect(remote.same[part], part).toEqual(here);
	expect(remote.run.json.tasks.map(({ runner }) => runner)).toEqual(STAGES.map(() => "far"));
	expect(remote.run.stderr).not.toMatch(/warning|waiting|this machine/i);
	expect(fleet.rowsLeft()).toBe("");

	expect(leak).toContain("RUNNER=far");
	expect(leak + remote.run.stdout + remote.run.stderr).not.toContain(postgres.password);
	const holders = await box.sh(
		`grep -rl ${postgres.password} '${box.root}' '${fleet.machine.root}'`,
	);
	expect(holders).toBe(`${settings}\n`);
});

it("carries one task through the loss of its runner, of PostgreSQL and of its owner", async () => {
	const fleet = await useFleet(postgres);
	const step = (name) =>
		bash(`echo $RUNNER >> ${name}.txt; ${fleet.hold(name)}; echo late >> ${name}.txt`);
	let seen = [];
	const box = await useRepository([editor("edit")], {
		tasks: {
			*"*"() {
				seen = [
					yield write("first.txt", "kept\n"),
					yield bash("git add . && git commit -qm Mine && echo $RUNNER > second.txt"),
					yield step("killed"),
					yield bash("cat first.txt second.txt; git log -1 --format=%s; ls killed.txt"),
					yield step("outage"),
					yield step("frozen"),
					yield step("orphaned"),
					yield step("stopped"),
					yield step("drained"),
				];
			},
		},
	});
	const { env } = fleet;
	const owner = box.startPiw(["run", "w", "Go."], { env });
	await owner.waitForOutput("waiting for PostgreSQL");
	const a = await fleet.start("a");

	const [killed] = await fleet.holders("killed");
	await a.kill();
	await owner.waitForOutput("no runner is available");
	await soon(async () => (await box.piw(["status", "last"])).stdout).toContain("no runner");
	expect(isAlive(killed)).toBe(false);
	const b = await fleet.start("b", ["--slots", "3"]);

	await fleet.holders("outage");
	expect((await box.piw(["runners"], { env })).stdout).toMatch(/^RUNNER.*\nb +1 of 3 +ready\n$/);
	await postgres.stop();
	fleet.release("outage");
	await b.waitForOutput("Waiting for PostgreSQL");
	await postgres.start();

	const [frozen] = await fleet.holders("frozen");
	process.kill(b.pid, "SIGSTOP");
	fleet.release("frozen");
	const c = await fleet.start("c");
	const [orphaned] = await fleet.holders("orphaned");
	process.kill(b.pid, "SIGCONT");
	await b.waitForOutput("Gave up");
	expect(isAlive(frozen)).toBe(false);
	expect((await b.kill("SIGTERM")).exitCode).toBe(0);

	await owner.kill();
	await soon(() => isAlive(orphaned)).toBe(false);
	const second = box.startPiw(["resume", "last"], { env });
	const [stopped] = await fleet.holders("stopped");
	await box.piw(["stop", "last"]);
	await second.done;
	await soon(() => isAlive(stopped)).toBe(false);

	const third = box.piw(["resume", "last"], { env });
	await fleet.holders("drained");
	expect((await box.piw(["inspect", "last"])).stdout).toContain("on c");
	await soon(() => fleet.query("SELECT count(*) FROM piw.workflow_status")).toBe("1");
	const drained = c.kill("SIGTERM");
	await c.waitForOutput("has 1 to finish");
	fleet.release("drained");
	expect([(await third).exitCode, (await drained).exitCode]).toEqual([0, 0]);

	const unknown = expect.stringContaining("outcome is unknown");
	const quiet = expect.stringContaining("no output");
	expect(seen.slice(2)).toEqual([
		unknown,
		expect.stringMatching(/^kept\na\nMine\n.*No such file/),
		quiet,
		unknown,
		unknown,
		unknown,
		quiet,
	]);
	// No reply was asked for twice, and no command ran twice.
	expect(box.model.requests).toHaveLength(seen.length + 1);
	for (const name of ["killed", "outage", "frozen", "orphaned", "stopped"])
		expect(await fleet.holders(name)).toHaveLength(1);
	await box.piw(["apply", "last"]);
	expect(Object.entries(box.files()).filter(([name]) => name.endsWith(".txt"))).toEqual([
		["drained.txt", "c\nlate\n"],
		["first.txt", "kept\n"],
		["outage.txt", "b\nlate\n"],
		["second.txt", "a\n"],
	]);
	expect(fleet.rowsLeft()).toBe("");
	expect(readdirSync(join(fleet.machine.agentDir, "piw/runners"))).toEqual(["empty"]);
}, 240_000);
