import * as sdk from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { load } from "./load.js";

// Pi supplies its own modules only to the files that it loads, so they are handed on from here.
export default async function piw(pi: sdk.ExtensionAPI): Promise<void> {
	const { registerWorkflows } = await load("packages/pi-extension/src/index.ts");
	registerWorkflows(pi, { sdk, tui });
}
