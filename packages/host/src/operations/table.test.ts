import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { graphFile, TRIPWIRE, useHost } from "../host.fixture.ts";

it("starts a run from typed arguments, and gives data", async () => {
	const { host } = await useHost({ "workflows/echo.workflow.ts": graphFile("echo") });
	const operations = host.operations({ by: "person" });
	const request = { workflow: "echo", task: "--json", input: { n: 1 }, budget: { tokens: 5 } };
	const { done } = await operations.start(request);
	expect(await done).toMatchObject({
		finalOutput: { task: "--json", n: 1 },
		budget: { tokens: 5 },
	});
	expect(operations.status({ run: "last" }).status).toBe("completed");
});

it("holds a model to the rules of consent, with no command in between", async () => {
	const { host, piw, project } = await useHost({
		".pi/workflows/echo.workflow.ts": graphFile("echo"),
		".pi/workflows/trip.workflow.ts": graphFile("trip", undefined, TRIPWIRE),
	});
	await piw("run echo");
	const operations = host.operations({ by: "model" });
	await expect(operations.start({ workflow: "trip" })).rejects.toMatchObject({
		code: "consent_required",
	});
	expect(existsSync(join(project, "imported"))).toBe(false);
	const shown = await operations.planPrune({});
	await expect(operations.prune({ shown })).rejects.toThrow("Only a person");
	await expect(operations.apply({ run: "last" })).rejects.toThrow("Only a person");
	await expect(operations.undoApply({})).rejects.toThrow("Only a person");
	expect(operations.listRuns()).toHaveLength(1);
});
