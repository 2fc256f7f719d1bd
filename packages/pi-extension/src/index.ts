export { registerWorkflows } from "./register.ts";
