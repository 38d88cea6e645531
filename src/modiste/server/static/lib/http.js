// Requests, and the server's problems as errors.

export class ApiError extends Error {
  constructor({ detail, code, status, field }) {
    super(detail);
    Object.assign(this, { code, status, field });
  }
}

export const given = (options) => Object.entries(options).filter(([, value]) => value != null && value !== "");

export const json = (body) => ({
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify(Object.fromEntries(given(body))),
});

/** Resolves to the response's JSON, as `revive` reads it. */
export async function send(address, init, revive) {
  const response = await fetch(address, init).catch(() => {
    throw new ApiError({
      code: "unreachable",
      detail: "The server does not answer. Check that modiste serve is running.",
    });
  });
  if (response.ok) return response.status === 204 ? null : JSON.parse(await response.text(), revive);
  const fromAProxy = {
    status: response.status,
    detail: `The server answered with status ${response.status}. Try again.`,
  };
  throw new ApiError(await response.json().catch(() => fromAProxy));
}
