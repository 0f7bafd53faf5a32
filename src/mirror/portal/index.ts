export { CONTENT_TYPES, PORTAL_CACHE_CONTROL, PORTAL_PATHS } from "./paths";
export { renderPortal } from "./render";
