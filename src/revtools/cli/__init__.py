"""The command line: a file a command, each a thin wrapper over one library function."""
