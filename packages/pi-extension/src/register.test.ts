import { storePathOf } from "@piw/host";
import { useSandbox } from "@piw/testing";
import { expect, it, onTestFinished, vi } from "vitest";
import { hasStore } from "./register.ts";

it.each(["", "elsewhere", "~/state"])(
	"looks for the store where the host puts it, with PIW_STATE_DIR=%j",
	async (folder) => {
		vi.stubEnv("PIW_STATE_DIR", folder);
		onTestFinished(() => void vi.unstubAllEnvs());
		const box = await useSandbox();
		vi.stubEnv("HOME", box.home);
		expect(hasStore(box.project)).toBe(false);
		await box.write({ [storePathOf(box.project)]: "" });
		expect(hasStore(box.project)).toBe(true);
	},
);
