export const BRIEF_OPENING = 'You are taking over work in this folder';
export const BRIEF_CLOSING = 'Go on from here.';
export const PLAN_BRIEF_CLOSING = 'Go on planning from here. Do not change any file until I approve a plan.';
