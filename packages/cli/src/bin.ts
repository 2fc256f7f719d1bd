#!/usr/bin/env node

// Nothing may be imported above this check: on an older Node, SQLite crashes without a word.
const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);

if (major > 22 || (major === 22 && minor >= 19)) {
	// A workflow file that waits for ever as it loads lets Node run out of work, which is no success.
	process.exitCode = 1;
	import("./result-output.ts").then(async ({ openResultOutput }) => {
		const argv = process.argv.slice(2);
		const output = openResultOutput(argv);
		// Saves compiling piw and Pi at each start. Node's default folder is one that all users share.
		const cache =
			process.env.XDG_CACHE_HOME || `${process.getBuiltinModule("node:os").homedir()}/.cache`;
		process.getBuiltinModule("node:module").enableCompileCache(`${cache}/piw/node`);
		const { main } = await import("./main.ts");
		// Workflows and Pi's extensions may have left timers behind.
		process.exit(await main(argv, output));
	});
} else {
	console.error(
		`piw needs Node.js 22.19 or newer, and this is ${process.versions.node}. Get one from https://nodejs.org`,
	);
	process.exitCode = 1;
}
