/*
 * A response or an error that has defaults starts with them. A request with a number
 * out of its range is not sent, and fails with INVALID_ARG before any handler runs.
 */
