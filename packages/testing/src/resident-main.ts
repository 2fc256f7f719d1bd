// The process behind `Resident`: it gives each message to the built command's `main`.
import { readdirSync } from "node:fs";
import { enableCompileCache } from "node:module";

type Main = (
	argv: string[],
	output: (text: string | Uint8Array) => Promise<boolean>,
) => Promise<number>;

enableCompileCache(`${process.env.XDG_CACHE_HOME}/piw/node`);
const dist = new URL("../../cli/dist/", import.meta.url);
const chunk = readdirSync(dist).find((name) => name.startsWith("main-")) as string;
const loaded: Promise<{ main: Main }> = import(new URL(chunk, dist).href);

// Each command adds its own listeners for signals.
process.setMaxListeners(0);

let printed = { stdout: "", stderr: "" };
let wantsJson = false;
for (const name of ["stdout", "stderr"] as const) {
	process[name].write = (text: string | Uint8Array, ...rest: unknown[]): boolean => {
		printed[wantsJson ? "stderr" : name] += Buffer.from(text);
		rest.find((each) => typeof each === "function")?.();
		return true;
	};
}

process.on("message", async ({ argv, cwd, env }: { argv: string[]; cwd: string; env: object }) => {
	const { main } = await loaded;
	Object.assign(process.env, env);
	process.chdir(cwd);
	printed = { stdout: "", stderr: "" };
	wantsJson = argv.includes("--json");
	const exitCode = await main(argv, async (text) => {
		printed.stdout += Buffer.from(text);
		return true;
	});
	process.send?.({ exitCode, signal: null, ...printed });
});
process.on("disconnect", () => process.exit());
