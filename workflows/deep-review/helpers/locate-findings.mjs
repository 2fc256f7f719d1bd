export { locateFindings as default } from "@piw/workflows/kit";
