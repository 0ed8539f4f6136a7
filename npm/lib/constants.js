import { runSync } from './driver.cjs';

export const constants = runSync('constants', [null]);
