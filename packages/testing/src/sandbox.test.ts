import { describe, expect, it } from "vitest";
import {
	callTool,
	createGate,
	createSandbox,
	hang,
	inOrder,
	isAlive,
	useSandbox,
	waitFor,
} from "./index.ts";

const bare = { extensions: [] };

describe("a sandbox", () => {
	it("runs Pi in print mode through a tool that needs fd", async () => {
		const box = await useSandbox({
			files: { "notes/a.md": "" },
			script: inOrder(callTool("find", { pattern: "*.md" }), (r) => `found ${r.toolResults}`),
		});
		await box.run(["git", "init"]);
		const result = await box.piPrint("look", { ...bare, args: ["--tools", "find"] });
		expect(result).toMatchObject({ exitCode: 0, stdout: "found notes/a.md\n" });
		expect(box.model.requests[0]).toMatchObject({ prompt: "look", model: "paid" });
	});

	it("drives Pi over RPC through a priced reply, a refusal and a hang", async () => {
		const box = await useSandbox({
			script: inOrder("one", { status: 429, message: "slow down" }, hang),
		});
		const pi = await box.piRpc(bare);
		await pi.prompt("first");
		expect((await pi.request({ type: "get_session_stats" })).cost).toBeCloseTo(0.01);
		await pi.prompt("second");
		expect(JSON.stringify(pi.records)).toContain("slow down");
		await pi.request({ type: "prompt", message: "third" });
		const requests = await box.model.waitForRequests(3);
		await pi.request({ type: "abort" });
		await waitFor(() => requests[2].signal.aborted);
		expect((await pi.quit()).exitCode).toBe(0);
	});

	it("shows a streamed reply in Pi's terminal, chunk by chunk", async () => {
		const gate = createGate();
		async function* chunks() {
			yield "first half";
			await gate.opened;
			yield ", second half";
		}
		const box = await useSandbox({ script: () => ({ text: chunks() }) });
		const pi = await box.piTerminal(bare);
		await pi.type("héllo;");
		await pi.press("Enter");
		expect(await pi.waitFor("first half")).not.toContain("second half");
		gate.open();
		await pi.waitFor("first half, second half");
		expect(box.model.requests[0].prompt).toBe("héllo;");
	});

	it("runs any command in a terminal that can be resized", async () => {
		const box = await useSandbox();
		const terminal = await box.terminal(["sh", "-c", "read _; stty size; pwd; exit 3"]);
		await terminal.resize(70, 12);
		await terminal.press("Enter");
		expect(await terminal.waitForExit()).toBe(3);
		expect(await terminal.screen()).toContain(`12 70\n${box.project}`);
	});

	it("ends its commands and reports a script's error when it closes", async () => {
		const box = await createSandbox({ script: inOrder() });
		const sleeper = box.start(["sleep", "600"]);
		const body = JSON.stringify({ model: "paid", messages: [] });
		await fetch(`${box.model.baseUrl}/chat/completions`, { method: "POST", body });
		await expect(box.close()).rejects.toThrow("Request 1 has no scripted reply.");
		await sleeper.done;
		expect(isAlive(sleeper.pid)).toBe(false);
	});
});

it("sees the exit of every terminal, though many end at once", async () => {
	const box = await useSandbox();
	const exit = async () => (await box.terminal(["sh", "-c", "sleep 0.1; exit 3"])).waitForExit();
	expect(await Promise.all(Array.from({ length: 16 }, exit))).toEqual(Array(16).fill(3));
});
