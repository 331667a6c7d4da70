"""What every compiled kernel needs: the compiler's settings, vector instructions, threads."""
