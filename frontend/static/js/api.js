/** Calls to the REST API, as the signed-in user. */

export class ApiError extends Error {
  /**
   * @param {number} status 0 when the server was not reached
   * @param {any} body
   */
  constructor(status, body) {
    super(explain(status, body));
    this.status = status;
    this.body = body;
  }
}

/**
 * @param {number} status
 * @param {any} body
 */
function explain(status, body) {
  if (status === 0) return "The server did not answer. Check the connection and try again.";
  if (status === 401) return "You are signed out. Sign in again in another tab, then try again.";
  if (status === 413) return "This file is too large: the limit is 4 GB.";
  if (status === 507) return "The server's disk is full, so this was not saved. Ask an administrator, then try again.";
  if (!body) return `The server failed (${status}). Try again, or ask an administrator.`;
  if (body.detail) return String(body.detail);
  return Object.entries(body)
    .map(([field, problems]) => `${field.replaceAll("_", " ")}: ${sentences(problems)}`)
    .join(" ");
}

/**
 * @param {any} problems a message, or lists and objects of them
 * @returns {string}
 */
function sentences(problems) {
  return typeof problems === "object" ? Object.values(problems).map(sentences).join(" ") : String(problems);
}

/** Read each time, because signing in again in another tab replaces it. */
function csrfToken() {
  return document.cookie.match(/(?:^|; )csrftoken=([^;]*)/)?.[1] ?? "";
}

/**
 * @param {string} method
 * @param {string} url
 * @param {object} [body] sent as JSON, unless it is FormData
 * @param {(share: number) => void} [onSent] told how much of the body has gone, from 0 to 1
 * @returns {Promise<any>} the answer's JSON; rejects with an ApiError
 */
export function call(method, url, body, onSent) {
  // fetch cannot report an upload's progress.
  const request = new XMLHttpRequest();
  request.open(method, url);
  request.responseType = "json";
  request.setRequestHeader("X-CSRFToken", csrfToken());
  if (onSent) request.upload.onprogress = (event) => onSent(event.loaded / event.total);
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      if (request.status >= 200 && request.status < 300) resolve(request.response);
      else reject(new ApiError(request.status, request.response));
    };
    if (body && !(body instanceof FormData)) request.setRequestHeader("Content-Type", "application/json");
    request.send(body instanceof FormData ? body : JSON.stringify(body));
  });
}
