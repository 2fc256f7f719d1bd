import { NO_USAGE } from "@piw/engine/internal";
import { expect, it, vi } from "vitest";
import { TOOLS } from "./tools.ts";
import { watchRun } from "./watch.ts";

it("tells a client at once of a question that came between two watches, and only once", async () => {
	const view = { runId: "r", status: "running", questions: [{ id: "q-1" }] };
	const watcher = { signal: AbortSignal.abort(), shown: new Set(), report() {} };
	expect(await watchRun(() => view, 60_000, watcher)).toBe(view);
	const waiting = { ...view, counts: { completed: 0, failed: 0, total: 1 }, usage: NO_USAGE };
	await expect(watchRun(() => waiting, 60_000, watcher)).rejects.toThrow("aborted");
});

it("never ends a page of a result inside a character", async () => {
	const finalOutput = `${"x".repeat(19_999)}🙂!`;
	const operations = { status: () => ({ status: "completed", finalOutput }) };
	const page = (offset) => TOOLS.result.call({ runId: "last", offset }, { operations });
	expect(await page(0)).toMatch(/^x+\n.*pass offset 19999/);
	expect(await page(19_999)).toBe("🙂!");
});

it("passes the answer to a question on as it was written", async () => {
	const answer = vi.fn(() => Promise.reject(new Error("Heard.")));
	const operations = { answer, isAtCheckpoint: () => false };
	for (const text of ["1.10", "{name} it"]) {
		const call = TOOLS.answer.call({ runId: "last", answer: text }, { operations });
		await expect(call).rejects.toThrow("Heard.");
		expect(answer).toHaveBeenLastCalledWith({ run: "last", value: text });
	}
});
