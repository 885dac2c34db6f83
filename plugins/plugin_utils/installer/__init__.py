"""Running the installer as a child process."""
