import { expect, it, onTestFinished } from "vitest";
import { createCommandRunner } from "./commands.ts";

it("passes on a short line while its command still runs", async () => {
	const runner = createCommandRunner({ trackProcessGroup: () => () => {} });
	onTestFinished(() => runner.close());
	const stop = new AbortController();
	let output = "";
	const request = { argv: ["sh", "-c", "echo 1/10; sleep 600"], cwd: "." };
	const running = runner.run(request, (chunk) => (output += chunk), stop.signal);
	await expect.poll(() => output).toBe("1/10\n");
	stop.abort();
	await expect(running).rejects.toThrow("aborted");
});
