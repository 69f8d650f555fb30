export const checklistQueries = {};
