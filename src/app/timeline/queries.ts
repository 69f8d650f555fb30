export const timelineQueries = {};
