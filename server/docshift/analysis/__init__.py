"""What code shows beyond its syntax: names, data flow, types, and how a doc's entries match it."""
