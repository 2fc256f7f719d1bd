import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { useWorker } from "./conformance/harness.fixture.ts";
import { conformanceTests } from "./conformance/suite.fixture.ts";
import { findSubagentApi } from "./subagent-worker.ts";

// Each test has a home of its own, so a copy in the developer's agent folder would not be found.
const installed = findSubagentApi("/no/agent/folder") !== undefined;

describe.runIf(installed)("the pi-subagent worker (needs @agwab/pi-subagent)", () => {
	conformanceTests("pi-subagent");

	it("leaves the package's records, with the answer and its cost, ignored by git", async () => {
		const { box, open } = await useWorker("pi-subagent", { script: () => "the answer" });
		await box.run(["git", "init"]);
		const { conversation, say, seen } = await open();
		await say("Go.");
		await conversation.close();

		const [dir] = seen.records;
		expect(dir).toBe(join(box.project, ".pi/workflow-subagents/workflow_test_000000/task-1"));
		const files = readdirSync(dir, { recursive: true, encoding: "utf8" });
		const read = (name) =>
			readFileSync(
				join(
					dir,
					files.find((file) => file.endsWith(name)),
				),
				"utf8",
			);
		expect(read("output.log")).toBe("the answer");
		expect(JSON.parse(read("result.json"))).toMatchObject({
			status: "completed",
			metadata: { usage: { totalTokens: 100, cost: { total: expect.closeTo(0.01) } } },
		});
		expect((await box.run(["git", "status", "--short"])).stdout).toBe("");
	});
});

it.skipIf(installed)(
	"gives the install command when pi-subagent is chosen but absent",
	async () => {
		const { check } = await useWorker("pi-subagent");
		await expect(check({})).rejects.toThrow("Run `pi install npm:@agwab/pi-subagent`");
	},
);
