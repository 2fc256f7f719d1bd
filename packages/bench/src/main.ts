// scripts/run bench [name...] [--write]. It exits 1 if a target is not met.
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { BENCHMARKS } from "./benchmarks/table.ts";
import { writeFigures } from "./harness/docs.ts";
import { describeMachine, requireDisk } from "./harness/machine.ts";
import { toTable } from "./harness/rows.ts";

const { values, positionals } = parseArgs({
	allowPositionals: true,
	options: { write: { type: "boolean" } },
});
const names = BENCHMARKS.map(({ name }) => name);
const unknown = positionals.find((name) => !names.includes(name));
if (unknown !== undefined) {
	console.error(`There is no benchmark "${unknown}". Choose from: ${names.join(", ")}.`);
	process.exit(2);
}
const chosen = BENCHMARKS.filter(
	({ name }) => positionals.length === 0 || positionals.includes(name),
);

requireDisk();
if (chosen.some(({ needsPeers }) => needsPeers)) {
	execFileSync("pnpm", ["install", "--frozen-lockfile", "--ignore-scripts", "--reporter=silent"], {
		cwd: new URL("../peers", import.meta.url),
		stdio: "inherit",
	});
}

const short: string[] = [];
for (const { name, run, hasOwnPage } of chosen) {
	console.log(`## ${name}\n`);
	const machine = await describeMachine();
	const rows = await run({ smoke: false });
	const figures = `${toTable(rows)}\n\n${machine}`;
	console.log(`${figures}\n`);
	if (values.write && !hasOwnPage) writeFigures(name, figures);
	for (const { measure, target } of rows)
		if (target?.met === false) short.push(`${name}: ${measure}`);
}
console.log(
	short.length === 0 ? "Every target is met." : `Short of the target:\n- ${short.join("\n- ")}`,
);
if (short.length > 0) process.exitCode = 1;
