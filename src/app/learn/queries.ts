export const learnQueries = {};
