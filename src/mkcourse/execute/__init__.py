"""Runs notebooks, and knows when a cached run is still up to date.

A notebook's code becomes a `Program`. A kernel executes it and leaves a trace of what it touched,
which becomes the fingerprints in a `Record`. The `Runner` trusts a record while they match.
`kernel/` holds the code that runs in other processes.

Kernels import this package, so it must import nothing itself.
"""
