export { FORMAT_NAMES, type FormatName } from "./formats/names.js";
