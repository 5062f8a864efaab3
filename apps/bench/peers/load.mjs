// Imports resolve from the importing file, so peers are loaded from here.
export const load = (name) => import(name)
