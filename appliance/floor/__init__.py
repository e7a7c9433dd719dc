"""Turn-taking. Events and the time go in, commands come out; there is no I/O and no clock."""
