// The tests find or install a browser themselves, so `npm ci` must not depend on a download.
module.exports = { skipDownload: true };
