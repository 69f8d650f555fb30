export const filterQueries = {};
