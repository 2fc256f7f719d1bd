import type { Link } from "@piw/code/internal";
import * as controllers from "@piw/controllers";
import { type LoadedController, loadController, type Port } from "@piw/controllers/internal";
import type { ControllerRequest } from "./controllers/remote.ts";
import { serveRequests } from "./kinds/graph-wire.ts";
import { createImporter, ENGINE_NAMES } from "./kinds/importer.ts";

const NAMES = ["@piw/controllers", ...ENGINE_NAMES.map((name) => `${name}/controllers`)];

/** The first module of a controller's thread. */
export default function start({ link }: { link: Link }): number {
	const aborters = new Map<number, AbortController>();
	let controller: LoadedController;

	return serveRequests(link, async (request: ControllerRequest) => {
		if (request.type === "import") {
			const importer = createImporter(Object.fromEntries(NAMES.map((name) => [name, controllers])));
			const exports = Object(await importer.importFile(request.file));
			controller = loadController(Object.hasOwn(exports, "default") ? exports.default : null);
			return { name: controller.name, timeoutMs: controller.timeoutMs };
		}
		if (request.type === "initialStatus") return controller.initialStatus(request.spec);
		const { id } = request;
		if (request.type === "abort") return aborters.get(id)?.abort(new Error(request.message));
		const aborter = new AbortController();
		const port: Port = {
			ensureRun: (...args) => link.call("port", id, "ensureRun", args),
			publishUpdate: (...args) => link.call("port", id, "publishUpdate", args),
			beginEffect: (...args) => link.call("port", id, "beginEffect", args),
			endEffect: (...args) => link.call("port", id, "endEffect", args),
		};
		aborters.set(id, aborter);
		return controller
			.reconcile(request.resource, port, aborter.signal)
			.finally(() => aborters.delete(id));
	});
}
