export const shortcutQueries = {};
