export const keepQueries = {};
