// The parts of ts-fsrs that schedule.js uses. bundles.py bundles them.
export { dateChrono, defineScheduler, Rating } from "ts-fsrs";
export {
  schedulerDesiredRetentionMiddleware,
  schedulerMonotonicIntervalMiddleware,
} from "ts-fsrs/middlewares";
export { FSRS6_DEFAULT_WEIGHTS, FSRS6Model } from "ts-fsrs/models/fsrs-6";
