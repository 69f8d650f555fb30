export const sampleQueries = {};
