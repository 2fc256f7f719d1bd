export { createWorker, WORKER_NAMES, type WorkerName } from "./create-worker.ts";
export { inspectPi, type PiReport } from "./inspect.ts";
export { piPathOf } from "./pi/locate.ts";
export type { PiHost } from "./pi/sdk.ts";
export { outcomeOfReply } from "./session/requests.ts";
export { createRunWeb } from "./web-access/run-web.ts";
