export { default as findDuplicates } from "./find-duplicates.workflow.ts";
export { default as monitor } from "./monitor.workflow.ts";
export { default as watch } from "./watch.workflow.ts";
