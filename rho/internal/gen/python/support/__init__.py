"""Fixed code, of which a generated file carries the modules that it needs.

So every name here begins with an underscore, which none from a schema does.
"""

# A generated file declares its own.
SCHEMA_VERSION = 1
