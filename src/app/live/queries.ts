export const liveQueries = {};
