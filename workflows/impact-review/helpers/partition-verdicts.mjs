export { partitionVerdicts as default } from "@piw/workflows/kit";
