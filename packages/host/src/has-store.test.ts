import { useSandbox } from "@piw/testing";
import { expect, it, vi } from "vitest";
import { hasStore } from "./has-store.ts";
import { storePathOf } from "./index.ts";

it.each(["", "elsewhere", "~/state"])(
	"looks for the store where the host puts it, with PIW_STATE_DIR=%j",
	async (folder) => {
		const box = await useSandbox();
		vi.stubEnv("PIW_STATE_DIR", folder);
		vi.stubEnv("PI_CODING_AGENT_DIR", "");
		vi.stubEnv("HOME", box.home);
		expect(hasStore(box.project, box.agentDir)).toBe(false);
		await box.write({ [storePathOf(box.project)]: "" });
		expect(hasStore(box.project, box.agentDir)).toBe(true);
	},
);
