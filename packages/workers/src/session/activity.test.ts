import { describeActivity } from "@piw/engine/internal";
import { expect, it, vi } from "vitest";
import { watchActivity } from "./activity.ts";

it("names the oldest call that still runs, and repeats it while it prints", () => {
	vi.useFakeTimers({ toFake: ["performance"] });
	const heard = [];
	const see = watchActivity((...activity) => heard.push(describeActivity(...activity)));
	const start = (toolCallId, toolName, args) =>
		see({ type: "tool_execution_start", toolCallId, toolName, args });
	start("a", "read", { path: "a.ts" });
	start("b", "bash", { command: "npm\ntest\x1b" });
	see({ type: "tool_execution_end", toolCallId: "a" });
	for (let second = 0; second < 6; second++) {
		vi.advanceTimersByTime(1000);
		see({ type: "tool_execution_update", toolCallId: "b" });
	}
	expect(heard).toEqual(["read: a.ts", "bash: npm test", "bash: npm test"]);
});
