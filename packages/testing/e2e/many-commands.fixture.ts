// The process behind `usePiw`: it gives each message to the built command's `main`.
import { readdirSync } from "node:fs";
import { enableCompileCache } from "node:module";

enableCompileCache(`${process.env.XDG_CACHE_HOME}/piw/node`);
const dist = new URL("../../cli/dist/", import.meta.url);
const chunk = readdirSync(dist).find((name) => name.startsWith("main-"));
const loaded = import(new URL(chunk, dist).href);

// Each command adds its own listeners for signals.
process.setMaxListeners(0);

let output = { all: "", result: "" };
for (const stream of [process.stdout, process.stderr]) {
	stream.write = (text, ...rest) => {
		output.all += text;
		rest.find((each) => typeof each === "function")?.();
		return true;
	};
}

process.on("message", async (argv) => {
	const { main } = await loaded;
	output = { all: "", result: "" };
	const exitCode = await main(argv, async (text) => {
		output.all += Buffer.from(text);
		output.result += Buffer.from(text);
		return true;
	});
	process.send({ exitCode, output });
});
process.on("disconnect", () => process.exit());
