import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, it, onTestFinished } from "vitest";
import {
	chain,
	openEngine,
	scratchFolder,
	scratchStore,
	until,
	virtualEngine,
} from "../engine.fixture.ts";
import { compute, createVirtualClock } from "../index.ts";
import { SOAK, seeded } from "./workloads.fixture.ts";

const LONG = { timeout: SOAK ? 3_600_000 : undefined };
const waits = chain({ wait: compute({ run: () => "taken over" }) }, { name: "waits" });

async function startOwner() {
	const script = join(import.meta.dirname, "owner.fixture.ts");
	const child = spawn(
		process.execPath,
		["--conditions=piw-source", "--experimental-strip-types", "--no-warnings", script],
		{
			stdio: ["pipe", "pipe", "inherit"],
		},
	);
	onTestFinished(() => child.kill("SIGKILL"));
	const facts = [];
	createInterface({ input: child.stdout }).on("line", (line) => facts.push(JSON.parse(line)));
	const all = (name) => facts.flatMap((fact) => fact[name] ?? []);
	const send = (command) => child.stdin.write(`${JSON.stringify(command)}\n`);
	await until(() => all("ready").length > 0);
	return {
		child,
		all,
		send,
		async ask(command) {
			const before = all("result").length;
			send(command);
			return until(() => all("result")[before]);
		},
	};
}

function living(pids) {
	if (pids.length === 0) return [];
	const { stdout } = spawnSync("ps", ["-o", "state=", "-p", pids.join(",")], { encoding: "utf8" });
	return stdout.split("\n").filter((state) => /^\s*[^Z\s]/.test(state));
}

it(
	"loses no acknowledged update and leaves no child or false status after kill -9",
	LONG,
	async ({ annotate }) => {
		const random = seeded(9);
		let acknowledged = 0;
		for (let store = 0; store < (SOAK ? 40 : 1); store++) {
			const cwd = scratchFolder();
			const job = { storePath: join(cwd, ".state", "state.sqlite"), cwd, workflow: "busy" };
			const reader = openEngine({ storePath: job.storePath });
			const latest = () => reader.runs.list()[0];
			const finished = new Set();
			for (let kill = 0; kill < (SOAK ? 5 : 3); kill++) {
				const owner = await startOwner();
				owner.send({ ...job, runId: latest()?.runId, size: 1_000_000 });
				// The first kill may hit the store's creation. The others wait for work to be under way.
				if (kill > 0) await until(() => owner.all("receipt").length > 0);
				await sleep(random(kill > 0 ? 150 : 40));
				owner.child.kill("SIGKILL");
				await once(owner.child, "close");

				expect(owner.all("result")).toEqual([]);
				expect(owner.all("began").filter((key) => finished.has(key))).toEqual([]);
				expect(reader.checkIntegrity()).toEqual([]);
				const log = join(cwd, "pids");
				const pids = existsSync(log) ? (readFileSync(log, "utf8").match(/\d+/g) ?? []) : [];
				await until(() => living(pids.slice(-4)).length === 0);
				if (!latest()) continue;
				const { runId, status, reason, tasks } = reader.runs.view(latest().runId);
				expect([status, reason.code]).toEqual(["interrupted", "owner_died"]);
				const receipts = owner.all("receipt");
				const stored = reader.runs.updateHistory(runId, "note", "round", 1_000);
				expect(stored).toEqual(
					expect.arrayContaining(receipts.map((receipt) => expect.objectContaining(receipt))),
				);
				acknowledged += receipts.length;
				for (const task of tasks) if (task.status === "completed") finished.add(task.key);
			}
			const last = await startOwner();
			expect(await last.ask({ ...job, runId: latest().runId, size: 0 })).toBe("completed");
			expect(last.all("began").filter((key) => finished.has(key))).toEqual([]);
			last.child.kill();
		}
		await annotate(`${acknowledged} acknowledged updates`);
	},
);

it("shuts out an owner that was frozen past its lease and replaced", async () => {
	const storePath = scratchStore();
	const owner = await startOwner();
	const result = owner.ask({ storePath, workflow: "waits" });
	await until(() => owner.all("began").length > 0);
	owner.child.kill("SIGSTOP");
	const clock = createVirtualClock(Date.now());
	const { engine } = virtualEngine({ storePath, clock });
	const runId = engine.runs.resolve("last");
	await expect(engine.resume(runId, waits)).rejects.toThrow(`process ${owner.child.pid}`);
	await clock.jump(30_000);
	expect(engine.runs.summary(runId).reason.code).toBe("owner_died");
	const { view } = await (await engine.resume(runId, waits)).done;

	owner.child.kill("SIGCONT");
	owner.send({ command: "release" });
	expect(await result).toMatchObject({ code: "claim_lost" });
	expect(engine.runs.view(runId)).toEqual({ ...view, finalOutput: "taken over" });
});

it("serves eight processes on one store, and gives a contested run one owner", LONG, async () => {
	const owners = await Promise.all(Array.from({ length: 8 }, startOwner));
	let storePath = "";
	for (let round = 0; round < (SOAK ? 25 : 1); round++) {
		storePath = scratchStore();
		const job = { storePath, workflow: "steps", size: SOAK ? 200 : 30 };
		expect(await Promise.all(owners.map((owner) => owner.ask(job)))).toEqual(
			Array(8).fill("completed"),
		);
		const engine = openEngine({ storePath });
		expect(engine.runs.list().map(({ counts }) => counts.completed)).toEqual(
			Array(8).fill(job.size + 1),
		);
		expect(engine.checkIntegrity()).toEqual([]);
	}

	const engine = openEngine({ storePath });
	const rivals = owners.slice(0, 2);
	for (let round = 1; round <= (SOAK ? 200 : 5); round++) {
		const { runId } = await engine.run(waits, {}, { parked: true });
		const results = rivals.map((owner) => owner.ask({ storePath, workflow: "waits", runId }));
		expect(await Promise.race(results)).toMatchObject({ code: "claimed" });
		await until(() => rivals.flatMap((owner) => owner.all("began")).length === round);
		for (const owner of rivals) owner.send({ command: "release" });
		expect(await Promise.all(results)).toContain("completed");
		expect(engine.runs.task(runId, "wait#1").attempts).toBe(1);
	}
});

it("names a read-only folder as the cause, and changes nothing in it", async () => {
	const folder = scratchFolder();
	const storePath = join(folder, "state.sqlite");
	const engine = openEngine({ storePath });
	const { runId } = await engine.run(waits, {}, { parked: true });
	await engine.close();
	const before = readFileSync(storePath);
	chmodSync(storePath, 0o444);
	chmodSync(folder, 0o555);
	const owner = await startOwner();
	owner.send({ command: "unprivileged" });
	const results = [
		await owner.ask({ storePath, runId, workflow: "waits" }),
		await owner.ask({ storePath: join(folder, "new", "state.sqlite"), workflow: "waits" }),
	];
	chmodSync(folder, 0o700);
	expect(results).toEqual(
		Array(2).fill({ code: "read_only", message: expect.stringContaining("Check the permissions") }),
	);
	expect(readFileSync(storePath).equals(before)).toBe(true);
});
