"""Code shared by the build and Pyodide. Uses only the standard library."""
