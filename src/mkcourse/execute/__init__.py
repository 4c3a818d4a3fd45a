"""Runs notebooks, and knows when a cached run is still up to date.

A notebook's code becomes a `Program`. A kernel executes it and leaves a trace of what it touched,
which becomes the fingerprints in a `Result`. The `Runner` trusts a result while they match.
`mkcourse record` stores one as a recording, which is committed and outlives the cache.
`kernel/` holds the code that runs in other processes.

Kernels import this package, so it must import nothing itself.
"""
