export const mappingQueries = {};
