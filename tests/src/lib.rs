//! Support for the tests and benchmarks that drive the real binaries.
