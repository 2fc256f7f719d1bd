import { fileURLToPath } from "node:url";
import { useSandbox } from "@piw/testing";
import { expect, it } from "vitest";

const extensions = [fileURLToPath(new URL("approval.fixture.ts", import.meta.url))];

it("tells a yes, a refusal, a timeout, a closed session and a withdrawn request apart", async () => {
	const pi = await (await useSandbox()).piRpc({ extensions });
	for (const confirmed of [true, false]) {
		const from = pi.records.length;
		const handled = pi.prompt("/ask 600000");
		const { id, message } = await pi.waitFor(({ method }) => method === "confirm", from);
		expect(message).toBe("It writes.");
		pi.write({ type: "extension_ui_response", id, confirmed });
		await handled;
	}
	for (const line of ["1", "600000 closed", "600000 withdrawn"]) await pi.prompt(`/ask ${line}`);
	expect((await pi.quit()).stderr).toBe(
		"true\nfalse\nTimeoutError\nNotSupportedError\nAbortError\n",
	);
});

it("does not take a missing UI for a refusal", async () => {
	const box = await useSandbox();
	expect((await box.piPrint("/ask 600000", { extensions })).stderr).toBe("NotSupportedError\n");
});
