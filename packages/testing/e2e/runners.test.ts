import { readdirSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { it } from "vitest";
import { isAlive } from "../src/index.ts";
import { useFleet } from "./runners.fixture.ts";
import { callsFor, FILES, PREPARE, STAGES } from "./workspace-conformance.fixture.ts";
import { bash, editor, useRepository, write } from "./worktrees.fixture.ts";

// They run side by side, since the second one mostly waits for silence to be taken for death.
const TIMEOUT_MS = 300_000;

const LOOK_AROUND = `cat /proc/*/cmdline /proc/*/task/*/cmdline /proc/$PPID/environ ~/.bash_history ~/.bashrc ~/.profile |
	tr '\\0' '\\n' | grep -a -e postgres:/ -e harmless; env`;

/** Leaves the URL where a person who had typed it would. */
const leaveTraces = (box, url) =>
	box.write({
		[join(box.home, ".bash_history")]: `piw runner --database-url ${url}\n`,
		[join(box.home, ".bashrc")]: `export PIW_RUNNERS_URL='${url}'\n`,
		[join(box.home, ".profile")]: "# is harmless\n",
	});

/** Holds up a runner's last write, so that the owner's removal of the task's rows meets it. */
const SLOW_OUTCOMES = `CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql
	AS 'BEGIN PERFORM pg_sleep(0.15); RETURN NEW; END';
	CREATE TRIGGER slow BEFORE INSERT ON piw.workflow_output FOR EACH ROW EXECUTE FUNCTION slow()`;

it.concurrent(
	"gives the same results, reads and changes on a runner that sees nothing of the owner's disk",
	async (test) => {
		const { expect } = test;
		const fleet = await useFleet(test);
		const { password } = fleet.postgres;
		let results = {};
		const leaks = {};
		const box = await useRepository(STAGES, {
			test,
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
					if (stage === "try" || stage === "stay") leaks[stage] = yield bash(LOOK_AROUND);
				},
			},
		});
		await box.sh(PREPARE);
		const [settings, writable] = [join(box.agentDir, "piw.json"), [fleet.mailbox]];
		await box.write({ [settings]: { writable } });
		const launcher = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", "--tmpfs", box.root];

		async function outcome(env) {
			results = {};
			const PATH = `${box.project}/tools:${box.env.PATH}`;
			const run = await box.piwJson(["run", "w", "Go."], {
				env: { OPENAI_API_KEY: "key", PATH, ...env },
			});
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

		const far = await fleet.start("far", ["--label", "big", "--slots", "1"], launcher);
		fleet.query(SLOW_OUTCOMES);
		for (const machine of [box, fleet.machine]) await leaveTraces(machine, fleet.url);
		await box.write({ [settings]: { writable, ...fleet.settings } });
		const remote = await outcome({ COPY: fleet.url });
		for (const [part, here] of Object.entries(local.same))
			expect(remote.same[part], part).toEqual(here);
		expect(remote.run.json.tasks.map(({ runner }) => runner)).toEqual(
			STAGES.map(({ id }) => (id === "stay" ? undefined : "far")),
		);
		expect(remote.run.stderr).not.toMatch(/warning|waiting|this machine/i);
		expect(fleet.rowsLeft()).toBe("");

		expect(leaks.try).toContain("RUNNER=far");
		for (const leak of Object.values(leaks)) expect(leak).toContain("# is harmless");
		expect(JSON.stringify([leaks, remote.run, far.output])).not.toContain(password);
		const holders = await box.sh(
			`grep -rl --exclude='.bash*' ${password} '${box.root}' '${fleet.machine.root}'`,
		);
		expect(holders).toBe(`${settings}\n`);
		// The launcher would not pass a signal on. A runner's folder is named after its own process.
		const [, pid] = /@(\d+)/.exec(readdirSync(join(fleet.machine.agentDir, "piw/runners")).join());
		process.kill(Number(pid), "SIGTERM");
		expect((await far.done).exitCode).toBe(0);
	},
	TIMEOUT_MS,
);

it.concurrent(
	"carries one task through the loss of its runner, of PostgreSQL and of its owner",
	async (test) => {
		const { expect } = test;
		const soon = (look) => expect.poll(look, { interval: 250 });
		const fleet = await useFleet(test);
		const { postgres, env } = fleet;
		const step = (name) =>
			bash(`echo $RUNNER >> ${name}.txt; ${fleet.hold(name)}; echo late >> ${name}.txt`);
		let seen = [];
		const box = await useRepository([editor("edit")], {
			test,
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
		const owner = box.startPiw(["run", "w", "Go."], { env });
		await owner.waitForOutput("no runner is available");
		const folders = join(fleet.machine.agentDir, "piw/runners");
		await box.write({ [join(folders, `${hostname()}@${2 ** 22 + 1}`, "of a dead runner")]: "" });
		const gitless = await fleet.machine.piw(["runner"], { env: { ...env, PATH: "" } });
		expect(gitless.stderr).toContain("A runner needs git");
		// Both find that there is no database yet.
		const both = await Promise.all(["x", "y"].map((name) => fleet.start(name, ["--slots", "3"])));

		const [killed] = await fleet.holders("killed");
		await soon(() => both.some(({ output }) => output.stderr.includes("Took"))).toBe(true);
		const [a, b] = both[0].output.stderr.includes("Took") ? both : both.toReversed();
		await a.kill();

		await fleet.holders("outage");
		expect(isAlive(killed)).toBe(false);
		expect((await box.piw(["runners"], { env })).stdout).toMatch(
			new RegExp(`^RUNNER.*\\n${b.name} +1 of 3 +ready\\n$`),
		);
		await postgres.stop();
		fleet.release("outage");
		await b.waitForOutput("Waiting for PostgreSQL");
		await owner.waitForOutput("waiting for PostgreSQL");
		await postgres.start();

		const [frozen] = await fleet.holders("frozen");
		process.kill(b.pid, "SIGSTOP");
		fleet.release("frozen");
		// The owner has given it up once the task's rows are gone.
		await expect.poll(() => fleet.rowsLeft(), { interval: 1_000 }).toBe("");
		await soon(async () => (await box.piw(["status", "last"])).stdout).toContain("no runner");
		process.kill(b.pid, "SIGCONT");
		await b.waitForOutput("Gave up");
		expect(isAlive(frozen)).toBe(false);

		const [orphaned] = await fleet.holders("orphaned");
		await owner.kill();
		await soon(() => isAlive(orphaned)).toBe(false);
		const second = box.startPiw(["resume", "last"], { env });
		const [stopped] = await fleet.holders("stopped");
		await box.piw(["stop", "last"]);
		await second.done;
		await soon(() => isAlive(stopped)).toBe(false);

		const third = box.piw(["resume", "last"], { env });
		await fleet.holders("drained");
		await soon(async () => (await box.piw(["inspect", "last"])).stdout).toContain(`on ${b.name}`);
		await soon(() => fleet.query("SELECT count(*) FROM piw.workflow_status")).toBe("1");
		process.kill(b.pid, "SIGUSR1");
		const drained = b.kill("SIGTERM");
		await b.waitForOutput("has 1 to finish");
		fleet.release("drained");
		expect([(await third).exitCode, (await drained).exitCode]).toEqual([0, 0]);
		expect(b.output.stderr).not.toMatch(/debugger|inspector/i);

		const unknown = expect.stringContaining("outcome is unknown");
		const quiet = expect.stringContaining("no output");
		expect(seen.slice(2)).toEqual([
			unknown,
			expect.stringMatching(`^kept\\n${a.name}\\nMine\\n.*No such file`),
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
			["drained.txt", `${b.name}\nlate\n`],
			["first.txt", "kept\n"],
			["outage.txt", `${b.name}\nlate\n`],
			["second.txt", `${a.name}\n`],
		]);
		expect(fleet.rowsLeft()).toBe("");
		expect(readdirSync(folders).sort()).toEqual(["empty", `${hostname()}@${a.pid}`].sort());
	},
	TIMEOUT_MS,
);

it.concurrent(
	"keeps the conversation of a task that a runner could not set up",
	async (test) => {
		const fleet = await useFleet(test);
		const { env, mailbox } = fleet;
		const worktreeSetup = `test ! -e '${mailbox}/held'`;
		const box = await useRepository([editor("edit", { worktreeSetup })], {
			test,
			tasks: {
				*"*"() {
					yield write("first.txt", "kept\n");
					yield bash(fleet.hold("held"));
				},
			},
		});
		await fleet.start("x");
		const owner = box.startPiw(["run", "w", "Go."], { env });
		await fleet.holders("held");
		await owner.kill("SIGINT");
		const { json } = await box.piwJson(["resume", "last"], { env });
		test.expect(json.tasks).toMatchObject([{ statusDetail: "worktree_failed" }]);

		await box.sh(`rm '${mailbox}/held'`);
		test.expect((await box.piw(["resume", "last"], { env })).exitCode).toBe(0);
		test.expect(box.model.requests.map(({ toolResults }) => toolResults.length)).toEqual([0, 1, 2]);
	},
	TIMEOUT_MS,
);
