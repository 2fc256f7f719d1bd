export type { PiModules } from "./pi.ts";
export { registerWorkflows } from "./register.ts";
