//! JSON-RPC 2.0: one set of methods, served on stdio and to the workbench.
