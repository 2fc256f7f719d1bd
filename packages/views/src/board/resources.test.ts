import { expect, it } from "vitest";
import { fanOut, RUN_ID } from "../runs.fixture.ts";
import { openBoard } from "./board.fixture.ts";

function resource(key, conditions, more = {}) {
	return {
		metadata: { uid: key, controller: "release", key, generation: 1, finalizers: [] },
		spec: { tag: key },
		status: { observedGeneration: 1, conditions, controllerStatus: null },
		...{ budget: { costUsd: 2 }, dailyBudget: {}, runs: [], effects: [], events: [] },
		...more,
	};
}

function open(resources, host = { pid: 1 }) {
	const actions = {
		choices: async () => [],
		resources: async () => ({ resources: structuredClone(resources), host }),
		async resource(_controller, key) {
			const found = resources.find(({ metadata }) => metadata.key === key);
			if (!found) throw new Error(`There is no release resource "${key}".`);
			return found;
		},
	};
	const { press } = openBoard([fanOut()], { actions });
	// The second frame has what the first one asked for.
	return (...keys) => press(...keys).then(() => press());
}

it("lists resources with their conditions as they change, and opens one down to its run", async () => {
	const { createdAt: startedAt, usage } = fanOut();
	const run = { requestKey: "review-1", runId: RUN_ID, status: "running", startedAt, usage };
	const tagged = { type: "Tagged", status: false, reason: "running", message: "Soon\x1b[2J" };
	const resources = [
		resource("v1", [tagged], { currentRun: run, runs: [run] }),
		resource("v2", [], { error: "No such commit." }),
	];
	const press = open(resources, null);
	const list = await press("c");
	expect(list).toMatch(/Nothing is hosting.*❯ release +v1 +running +Tagged=false\n/s);
	expect(list).toMatch(/release +v2 +failing.*Soon␛\[2J/s);
	Object.assign(tagged, { status: true, reason: "Reviewed" });
	expect(await press("r")).toMatch(/v1 +running +Tagged=true\n.*Tagged=true Reviewed/s);
	expect(await press("f")).toMatch(/❯ release +v2.*No such commit\./s);
	expect(await press("up", "enter")).toMatch(/Spec +\{"tag":"v1"\}.*review-1 +running/s);
	expect(await press("enter")).toMatch(/^Runs › Controllers › release v1 › review/);
	resources.length = 0;
	expect(await press("b", "r")).toContain('There is no release resource "v1".');
	expect(await press("b")).toContain("No resources yet.");
});
