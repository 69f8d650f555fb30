export const shareQueries = {};
