export const compareQueries = {};
