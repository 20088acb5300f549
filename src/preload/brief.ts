export const BRIEF_OPENING = 'You are taking over work in this folder';
