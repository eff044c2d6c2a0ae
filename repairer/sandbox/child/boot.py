"""Run by path: loads this folder as a package, under a name that no student's file has."""

import gc
import importlib.util
import os
import sys

PACKAGE = "_repairer_child"

if __name__ == "__main__":
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if entry != os.path.realpath(folder)]
    spec = importlib.util.spec_from_file_location(PACKAGE, os.path.join(folder, "__init__.py"))
    assert spec is not None
    sys.modules[PACKAGE] = importlib.util.module_from_spec(spec)
    gc.disable()  # imports make no garbage, and are a tenth quicker without
    server = importlib.import_module(f"{PACKAGE}.server")
    server.main(int(sys.argv[1]), sys.argv[2] == "namespaces", sys.argv[3:])
