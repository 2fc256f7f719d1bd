import { expect, it } from "vitest";
import { COMMANDS } from "../commands/table.ts";
import { useHost } from "../host.fixture.ts";
import { commonFlags } from "../syntax/help.ts";
import { DETAILS } from "./details.ts";

it("prints a command's details below its flags, in Pi too", async () => {
	const { piw } = await useHost({}, "/workflow");
	expect((await piw("help prune")).text).toMatch(/--older-than.*\n\nIt lists what it would/s);
});

it("speaks only of commands and flags that exist, in lines that fit a terminal", () => {
	const flags = [...COMMANDS.flatMap(({ flags = [] }) => flags), ...commonFlags("piw")];
	const known = [...flags.map(({ name }) => name), "3way"];
	for (const [command, text] of Object.entries(DETAILS)) {
		expect(COMMANDS.map(({ name }) => name)).toContain(command);
		for (const [, flag] of text.matchAll(/--([\w-]+)/g)) expect(known).toContain(flag);
		expect(text).not.toMatch(/.{81}/);
	}
});
