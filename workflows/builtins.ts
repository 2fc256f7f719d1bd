export { default as findDuplicates } from "./find-duplicates.workflow.ts";
export { default as monitor, default as monitorWorkflow } from "./monitor.workflow.ts";
export { default as watch } from "./watch.workflow.ts";
