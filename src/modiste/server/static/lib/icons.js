import { svg } from "./dom.js";

const OUTLINES = {
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM15.5 13a3.5 3.5 0 1 1-7 0 3.5 3.5 0 0 1 7 0",
  close: "M6 6l12 12M18 6 6 18",
  hanger: "M9.5 7a2.5 2.5 0 1 1 4 2c-1 .7-1.5 1.2-1.5 2.5l9.5 6c.8.6.4 1.5-.5 1.5H3c-.9 0-1.3-.9-.5-1.5l9.5-6",
  heart: "M12 20S3.5 15 3.5 9.2A4.5 4.5 0 0 1 12 7a4.5 4.5 0 0 1 8.5 2.2C20.5 15 12 20 12 20",
  lock: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 0 1 7 0V11",
  person: "M16 8a4 4 0 1 1-8 0 4 4 0 0 1 8 0M4.5 20.5c.5-7.3 14.5-7.3 15 0",
  search: "M17 10.5a6.5 6.5 0 1 1-13 0 6.5 6.5 0 0 1 13 0M15.2 15.2 20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  swap: "M4 8h15l-4-4M20 16H5l4 4",
  upload: "M12 15V4M7.5 8.5 12 4l4.5 4.5M4 15v5h16v-5",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: OUTLINES[name] }));
