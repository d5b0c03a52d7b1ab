// The Action Blocks server answers with its own config.js. On any other web server, put the hub's URL here.
window.__ACTIONBLOCKS_CONFIG__ = { serverUrl: "" };
