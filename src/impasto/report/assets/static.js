// Empty in a published site. `impasto view` answers with live.js in its place.
