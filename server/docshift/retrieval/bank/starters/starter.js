// The examples of last resort, for a workspace with no docs within reach.

/**
 * Splits a list into batches of equal size.
 * @param {Array} items The items to split.
 * @param {number} size The largest number of items in a batch.
 * @returns {Array} The batches, in order.
 * @throws {RangeError} If `size` is less than one.
 */
export function chunk(items, size) {
  if (size < 1) throw new RangeError("size must be positive");
  const batches = [];
  for (let i = 0; i < items.length; i += size) batches.push(items.slice(i, i + size));
  return batches;
}

/**
 * Checks whether a session has passed its deadline.
 * @param {Object} session The session to check.
 * @param {number} now The current time in milliseconds.
 * @returns {boolean} `true` if the session has expired.
 */
export function isExpired(session, now) {
  return session.expiresAt <= now;
}

/**
 * Fetches a URL and parses the response as JSON.
 * @param {string} url The address to request.
 * @param {Object} options Options passed on to `fetch`.
 * @returns {Promise} The parsed body.
 * @throws {Error} If the response has an error status.
 */
export async function loadJson(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`request failed: ${response.status}`);
  return response.json();
}

/**
 * Formats a duration as minutes and seconds.
 * @param {number} seconds The duration in seconds.
 * @returns {string} The formatted duration.
 */
export const formatDuration = (seconds) =>
  `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/**
 * Renders a button that is disabled while busy.
 * @param {Object} props The component's properties.
 * @param {string} props.label The text on the button.
 * @param {boolean} props.busy Whether work is in progress.
 * @returns {JSX.Element} The button element.
 */
export function SubmitButton({ label, busy }) {
  return <button disabled={busy}>{label}</button>;
}

/** A registry of listeners, grouped by event name. */
export class Emitter {
  /**
   * Creates an emitter with no listeners.
   * @param {string} name The name shown in logs.
   */
  constructor(name) {
    this.name = name;
    this.listeners = new Map();
  }

  /**
   * Gets the listeners of an event.
   * @param {string} event The name of the event.
   * @returns {Array} The listeners, or an empty array if there are none.
   */
  getListeners(event) {
    return this.listeners.get(event) ?? [];
  }

  /**
   * Adds a listener for an event.
   * @param {string} event The name of the event.
   * @param {Function} callback The function to call when the event fires.
   */
  add(event, callback) {
    this.listeners.set(event, [...this.getListeners(event), callback]);
  }
}
