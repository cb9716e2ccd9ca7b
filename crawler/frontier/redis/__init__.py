"""The connection to Redis, the Lua scripts' loader, and the private server."""
