import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, it, onTestFinished } from "vitest";
import { identify, isClaimed } from "./liveness.ts";
import { changes, createRun, LATER, openRaw, openStore, scratchPath } from "./store.fixture.ts";

function start(script = "exec sleep 600") {
	const child = spawn("sh", ["-c", script], { detached: true });
	onTestFinished(() => child.kill("SIGKILL"));
	return child;
}

const claimed = (owner, now = 0) => isClaimed({ owner, leaseUntil: 100 }, now);
const altered = (identity, fields) => JSON.stringify({ ...JSON.parse(identity), ...fields });

it("frees a claim as soon as its process dies or its lease ends", async () => {
	const child = start();
	const owner = identify(child.pid);
	expect([claimed(owner), claimed(owner, 100), claimed(null)]).toEqual([true, false, false]);
	child.kill("SIGKILL");
	await once(child, "exit");
	expect(claimed(owner)).toBe(false);
});

it("is not fooled by a pid that another process now has", () => {
	expect(claimed(altered(identify(process.pid), { started: "earlier" }))).toBe(false);
});

it("counts a process as dead before its parent has reaped it", async () => {
	const parent = start("sleep 600 & echo $!; exec sleep 600");
	const pid = Number(String(await once(parent.stdout, "data")));
	const owner = identify(pid);
	expect(claimed(owner)).toBe(true);
	process.kill(pid, "SIGKILL");
	await expect.poll(() => claimed(owner)).toBe(false);
});

it("judges an owner on another machine by its lease alone", () => {
	const owner = altered(identify(process.pid), { place: "elsewhere", started: "unknown" });
	expect([claimed(owner), claimed(owner, 100)]).toEqual([true, false]);
});

it("has a new owner end the old one's process groups, but not one that ended or a stranger's", async () => {
	const path = scratchPath();
	const store = openStore(path);
	const [left, finished, stranger] = [start(), start(), start()];
	const processGroups = [left, finished, stranger].map(({ pid }) => ({ pid, running: true }));
	const claim = await createRun(store, "r", changes({ processGroups }));
	await store.commit(claim, changes({ processGroups: [{ pid: finished.pid, running: false }] }));
	openRaw(path)
		.prepare("UPDATE process_groups SET leader = ? WHERE pid = ?")
		.run(altered(identify(stranger.pid), { started: "earlier" }), stranger.pid);
	const exits = [left, finished, stranger].map((child) => once(child, "exit"));
	await store.claim("r", LATER);
	for (const child of [finished, stranger]) child.kill("SIGTERM");
	expect((await Promise.all(exits)).map(([, signal]) => signal)).toEqual([
		"SIGKILL",
		"SIGTERM",
		"SIGTERM",
	]);
});
