export type { PiModules } from "./pi/modules.ts";
export { registerWorkflows } from "./register.ts";
