// Computes due dates by replaying an item's events. No schedule is stored.
import {
  dateChrono,
  defineScheduler,
  FSRS6_DEFAULT_WEIGHTS,
  FSRS6Model,
  Rating,
  schedulerDesiredRetentionMiddleware,
  schedulerMonotonicIntervalMiddleware,
} from "../../vendor/ts-fsrs/index.js";

const DAY_MS = 86_400_000;
// FSRS-6, not the library's default model: any change to the model or its
// parameters would move the due dates of every stored history.
const scheduler = defineScheduler({ model: FSRS6Model, chrono: dateChrono })
  .use(
    schedulerDesiredRetentionMiddleware,
    schedulerMonotonicIntervalMiddleware,
  )
  .create({
    config: {
      weights: FSRS6_DEFAULT_WEIGHTS,
      enableShortTerm: false,
      numRelearningSteps: 1,
      fractionalDays: false,
      desiredRetention: 0.9,
      maximumInterval: 36_500,
    },
  });

export const getStartOfDay = (time) => new Date(time).setHours(0, 0, 0, 0);

// The scheduler counts UTC days, so each local date is given as that UTC date.
function toCalendarDate(time) {
  const date = new Date(time);
  return Date.UTC(date.getFullYear(), date.getMonth(), date.getDate());
}

function toLocalMidnight(calendarDate) {
  const date = new Date(calendarDate);
  return new Date(
    date.getUTCFullYear(),
    date.getUTCMonth(),
    date.getUTCDate(),
  ).getTime();
}

// `events` is [time, outcome] pairs in time order. Returns local midnight of the
// due date, or null if the item is not scheduled.
export function computeDueDate(events) {
  let card = null;
  let due = null;
  for (const [time, outcome] of events) {
    const today = toCalendarDate(time);
    const tomorrow = today + DAY_MS;
    const isDue = due !== null && due <= today;
    // Several misses on one day count as one lapse.
    const isLapse = outcome === "wrong" && Number(card?.lastReviewAt) !== today;
    if (outcome === "seen") due ??= tomorrow;
    else if (outcome === "added") due ??= today;
    else if (isDue || isLapse) {
      const grade = outcome === "right" ? Rating.Good : Rating.Again;
      const now = new Date(today);
      card ??= scheduler.newCard({ now });
      ({ card } = scheduler.review({ card, grade, now }));
      // FSRS can wait days after a lapse, but a miss is due the next day.
      due = outcome === "right" ? Number(card.dueAt) : tomorrow;
    } else if (outcome === "wrong") due = tomorrow;
  }
  return due === null ? null : toLocalMidnight(due);
}
