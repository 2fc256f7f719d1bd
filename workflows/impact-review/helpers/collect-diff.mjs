export { collectDiff as default } from "@piw/workflows/kit";
