// A CloudFront function for viewer requests. It folds all that an answer depends on into the URI, which is the cache key:
//
//   /MIRROR/p<path, in hex>/<host, in hex>/FORM
//
// Hex, since a function URL's signature breaks on + and spaces, and its handling of %2F and // is not documented.
// CloudFront passes neither Host nor Accept on to a function URL.
var FORMS = {
  "application/vnd.npm.install-v1+json": "npm-install",
  "application/vnd.pypi.simple.v1+json": "pypi-json",
  "application/vnd.pypi.simple.latest+json": "pypi-json",
  "application/vnd.pypi.simple.v1+html": "pypi-html",
  "application/json": "any",
  "text/html": "any",
};
var AUDIT = /^-\/npm\/v1\/security\/(advisories\/bulk|audits|audits\/quick)$/;

/** The form that the client likes best. Of equals, the first. */
function formOf(accept) {
  var best = { form: "any", quality: 0 };
  accept
    .toLowerCase()
    .split(",")
    .forEach(function (item) {
      var type = item.split(";")[0].trim();
      var given = /;\s*q=([\d.]+)/.exec(item);
      var quality = given ? Number(given[1]) : 1;
      if (type.includes("/") && FORMS[type] && quality > best.quality)
        best = { form: FORMS[type], quality: quality };
    });
  return best.form;
}

function hex(text) {
  return Buffer.from(text, "utf8").toString("hex");
}

/* exported handler */
function handler(event) {
  var request = event.request;
  var headers = request.headers;
  // CloudFront merges slashes to choose a behaviour, and then passes the path as it came.
  var parts = /^\/+([^/]*)\/?(.*)$/.exec(request.uri);
  // An upstream must not learn what a client sent to this site.
  delete headers.authorization;
  request.cookies = {};
  if (request.method !== "GET" && request.method !== "HEAD") {
    // CloudFront can't sign a body for a function URL, so npm audit has a behaviour that leads straight to the upstream.
    if (request.method !== "POST" || !AUDIT.test(parts[2])) return { statusCode: 405 };
    request.uri = "/" + parts[2];
    return request;
  }
  request.uri =
    "/" +
    parts[1] +
    "/p" +
    hex(parts[2]) +
    "/" +
    hex(headers.host.value) +
    "/" +
    formOf(headers.accept ? headers.accept.value : "");
  return request;
}
